import pandas as pd
import pytest

from unemp.evaluation.alerts import Call, alert_record, replay_levels
from unemp.evaluation.events import recession
from unemp.signals.alerts import Thresholds

MONTHS = pd.period_range("1976-01", "2026-09", freq="M")


@pytest.fixture
def judge(sample):
    def judged(*spells, level="warning"):
        levels = pd.Series("calm", MONTHS)
        for first, last, name in spells:
            levels[first:last] = name
        return alert_record(levels, level, recession(sample))

    return judged


def call(record, start):
    return next(call for call in record.calls if str(call.start) == start)


def test_leads_count_from_the_month_in_which_the_alert_went_out(judge):
    record = judge(("2007-06", "2009-01", "warning"), ("2001-06", "2001-09", "warning"))
    assert call(record, "2008-01").lead == 6
    assert call(record, "2001-04").lead == -3
    assert call(record, "1990-08").lead is None
    assert (len(record.calls), record.false_alarms) == (6, ())


def test_an_alert_that_ended_before_the_recession_is_marked(judge):
    record = judge(("2007-02", "2007-03", "warning"))
    assert call(record, "2008-01") == Call(pd.Period("2008-01"), 10, lapsed=True)
    # The report on December comes out in January, when the recession has begun.
    for last, lapsed in (("2007-11", True), ("2007-12", False)):
        assert call(judge(("2007-02", last, "warning")), "2008-01").lapsed is lapsed


def test_a_recession_that_begins_just_after_the_last_origin_is_judged(sample):
    levels = pd.Series("warning", pd.period_range("2007-01", "2007-12", freq="M"))
    assert len(alert_record(levels, "warning", recession(sample)).calls) == 1
    assert alert_record(levels[:-1], "warning", recession(sample)).calls == ()


def test_an_alert_left_on_from_the_last_recession_earns_no_extra_lead(judge):
    assert call(judge(("1979-01", "1982-01", "warning")), "1981-08").lead == 11


def test_false_alarms_and_open_ones(judge):
    spells = ("2006-10", "2006-12", "watch"), ("2026-01", "2026-02", "warning")
    record = judge(*spells, level="watch")
    assert record.false_alarms == ((pd.Period("2006-10"), pd.Period("2006-12")),)
    assert record.undecided == ((pd.Period("2026-01"), pd.Period("2026-02")),)
    assert record.share_on == 5 / len(MONTHS)
    assert judge(*spells).false_alarms == ()
    assert len(judge(("2023-01", "2026-09", "warning")).false_alarms) == 1


def test_the_replay_carries_the_level_from_month_to_month():
    probability = pd.Series([0.45, 0.5, 0.45, 0.25, 0.1, 0.1], MONTHS[:6])
    triggered = pd.Series([False] * 5 + [True], MONTHS[:6])
    levels = replay_levels(probability, triggered, Thresholds(0.3, 0.5, 0.1))
    assert levels.tolist() == ["watch", "warning", "warning", "watch", "calm", "watch"]
