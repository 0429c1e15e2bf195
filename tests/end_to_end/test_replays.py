"""Past releases, as first published, through the whole job with the real models."""

import json
from dataclasses import replace
from datetime import date

import pandas as pd
import pytest

from tests.job.rig import ANN, BOB, CAT
from unemp.data.publication import RECESSION_LAG_MONTHS
from unemp.data.vintages import known_on, read_vintages
from unemp.evaluation.alerts import replay_levels
from unemp.evaluation.contest import entrants, run_contest
from unemp.job import steps
from unemp.job.order import Order
from unemp.settings import load_settings
from unemp.signals.alerts import Thresholds

pytestmark = [
    pytest.mark.services,
    pytest.mark.filterwarnings("ignore:Session.login_data is deprecated"),
]


@pytest.fixture
def replay(site, sample, reference_data, export):
    """Checks on each day. Returns the month's briefs and the levels that the backtest gives."""
    path = reference_data / "checks" / "vintages.csv.gz"
    site.fred.vintages = pd.read_csv(path)
    export({"UNEMP_ALERT_RECIPIENTS": CAT, "UNEMP_BLS_URL": ""})

    def run(days):
        for day in days:
            dated = pd.Period(day, "M") - 1 - RECESSION_LAG_MONTHS
            site.fred.day, site.fred.monthly = day, sample.monthly.loc[:dated, ["USREC"]]
            export({"UNEMP_TODAY": day})
            steps.run(Order(load_settings())).require_delivered()
        assert steps.run(Order(load_settings())).status == "unchanged"
        archive = site.archive
        issues = archive.latest().issues
        briefs = [json.loads(archive.read(issue, "brief.json")) for issue in issues]
        for reader in (ANN, BOB):
            assert site.smtp.subjects(reader) == [brief["subject"] for brief in briefs]
        assert [brief["failures"] for brief in briefs] == [[]] * len(briefs)
        released = {pd.Period(issue.month): date.fromisoformat(issue.day) for issue in issues}
        assert_alerts_as_predicted(site, briefs, backtested(sample, read_vintages(path), released))
        return briefs

    return run


def backtested(sample, vintages, released):
    """The backtest's alert level after each month, from the data of the day it was released."""
    revised = replace(sample, sample=False)
    contest = run_contest(
        entrants(["headline"]),
        revised,
        list(released),
        known_at=lambda month: known_on(released[month], vintages, revised),
    )
    rows = contest.forecasts.query("model == 'headline' and horizon == 1").set_index("origin")
    settings = load_settings()
    thresholds = Thresholds(settings.watch_at, settings.warning_at, settings.hysteresis)
    return list(replay_levels(rows["p_event"], contest.rivals["rule_triggered"], thresholds))


def assert_alerts_as_predicted(site, briefs, levels):
    assert [brief["alert"]["level"] for brief in briefs] == levels
    alerts = [
        brief["subject"]
        for brief, level, before in zip(briefs, levels, ["calm", *levels], strict=False)
        if level != before or brief["alert"]["surprise"]
    ]
    assert site.smtp.subjects(CAT) == alerts
    posted = [text.partition("\n")[0] for text in site.webhook.texts]
    assert [subject for subject in posted if not subject.startswith("unemp:")] == alerts


def month_ends(first, last):
    """The vintages are those of each month's last day."""
    return [month.end_time.date() for month in pd.period_range(first, last, freq="M")]


def test_into_the_recession_of_2008(site, replay):
    briefs = replay(month_ends("2007-06", "2009-01"))
    months = pd.period_range("2007-05", "2008-12", freq="M")
    assert [brief["month"] for brief in briefs] == list(months.astype(str))
    assert (briefs[0]["rate"], briefs[-1]["rate"]) == (4.5, 7.2)  # since revised to 4.4 and 7.3
    assert briefs[-1]["alert"]["level"] == "warning"
    assert site.notices() == []


def test_through_the_shutdown_of_2025(site, replay):
    """September's report came seven weeks late, and October had none."""
    waiting = [date(2025, 11, 14), date(2025, 11, 17)]
    briefs = replay(sorted(month_ends("2025-08", "2026-01") + waiting))
    assert {brief["month"]: brief["rate"] for brief in briefs} == {
        "2025-07": 4.2,
        "2025-08": 4.3,
        "2025-09": 4.4,
        "2025-11": 4.6,
        "2025-12": 4.4,
    }
    assert len(briefs) == 5
    assert ["report is overdue" in text for text in site.notices()] == [True]
