from dataclasses import replace
from datetime import date

import pandas as pd
import pytest

from unemp.evaluation import record
from unemp.models import headline
from unemp.signals.alerts import Thresholds

THRESHOLDS = Thresholds(0.3, 0.5, 0.1)


@pytest.fixture(scope="module")
def until(sample):
    """The sample as it might have stood, early enough for its record to be short."""

    def history(month):
        last = pd.Period(month)
        return replace(sample.through(last), as_of=(last + 1).end_time.date())

    return history


@pytest.fixture(scope="module")
def stored(until):
    return record.update(None, until("1977-04"), 0).to_bytes()


@pytest.fixture
def computed(monkeypatch):
    """The origins from which a forecast was made."""
    origins, run = [], record.run_contest

    def spy(models, history, asked, **options):
        origins.extend(map(str, asked))
        return run(models, history, asked, **options)

    monkeypatch.setattr(record, "run_contest", spy)
    return origins


def revised(history, by):
    return replace(history, monthly=history.monthly.assign(UNRATE=history.rate + by))


def test_the_same_data_compute_nothing(stored, until, computed):
    assert record.update(stored, until("1977-04"), 0).to_bytes() == stored
    assert computed == []


@pytest.mark.parametrize(("month", "first"), [("1977-05", "1976-05"), ("1977-02", "1976-03")])
def test_an_extended_or_shortened_record_equals_a_fresh_one(stored, until, computed, month, first):
    updated = record.update(stored, until(month), 0)
    assert (computed[0], computed[-1]) == (first, month)
    assert updated.to_bytes() == record.update(None, until(month), 0).to_bytes()


def test_a_revision_leaves_scored_forecasts_as_they_were(stored, until, computed):
    record.update(stored, revised(until("1977-05"), 0.1), 0)
    assert computed[0] == "1976-05"


def test_a_record_from_later_data_does_not_leak_into_an_earlier_day(stored, until, computed):
    record.update(stored, revised(until("1977-02"), 0.1), 0)
    assert computed[0] == "1976-01"


@pytest.mark.parametrize("change", ["design", "format", "seed", "series", "inputs", "damage"])
def test_a_record_that_no_longer_applies_is_computed_again(
    stored, until, computed, monkeypatch, change
):
    history = replace(until("1977-04"), as_of=date(1977, 6, 30))
    match change:
        case "design":
            monkeypatch.setattr(headline, "DESIGN", headline.DESIGN + 1)
        case "format":
            monkeypatch.setattr(record, "FORMAT", record.FORMAT + 1)
        case "series":
            history = revised(history, 2.0)
        case "inputs":
            history = replace(history, monthly=history.monthly.drop(columns="ICSA"))
        case "damage":
            stored = stored[: len(stored) // 2]
    record.update(stored, history, seed=int(change == "seed"))
    assert len(computed) == 16


def test_the_summary_scores_only_what_is_known(stored, until):
    history = until("1977-04")
    card = record.update(stored, history, 0).summarise(history, THRESHOLDS)
    assert (str(card.first), str(card.last), card.cases) == ("1976-01", "1977-04", 4)
    assert [score.cases for score in card.accuracy["ar1"].values()] == [15, 13, 10, 4]
    assert card.brier["headline"].value == pytest.approx((card.probability[:4] ** 2).mean())
    assert set(card.brier) == {"headline", "ar1", "base_rate", "probit"}
    assert "revised" in card.basis


def test_without_usrec_only_the_rate_is_scored(until):
    history = until("1976-03")
    history = replace(history, monthly=history.monthly[["UNRATE"]])
    card = record.update(None, history, 0).summarise(history, THRESHOLDS)
    assert (card.brier, card.alerts, card.reliability) == ({}, {}, ())
    assert card.accuracy["headline"][1].cases == 2


@pytest.mark.parametrize("month", ["1970-01", "1976-01"])
def test_a_history_too_short_for_a_score_has_no_summary(stored, until, month):
    for earlier in (None, stored):
        made = record.update(earlier, until(month), 0)
        assert made.summarise(until(month), THRESHOLDS) is None
    assert record.update(made.to_bytes(), until("1976-02"), 0).contest is not None
