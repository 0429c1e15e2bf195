"""Whole briefs: a month after another, a scenario, another series, and each thing that can fail."""

import json
from dataclasses import replace
from datetime import date
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest

from tests.brief.reading import OPTIONS, Page, mail_text, message, readings, record_from
from unemp.brief.edition import make_edition
from unemp.brief.options import Context
from unemp.brief.sections import change, next_month
from unemp.brief.sections.baseline import Baseline
from unemp.brief.sections.outlook import headline_outlook
from unemp.brief.sections.scenario import assume
from unemp.data.publication import published_by
from unemp.errors import FitError
from unemp.evaluation import record
from unemp.models import headline, reversion
from unemp.models.transitions import Frequency


def made(history, context):
    """A stored record is extended. Otherwise there is as little of one as gives a score."""
    first = "2019-01" if context.record else "2025-06"
    with record_from(first), patch.object(next_month, "DRAWS", 2000):
        edition = make_edition(history, OPTIONS, context)
    return edition, json.loads(edition.files["brief.json"]), Page(edition.files["brief.html"]).text


def edited(history, **cells):
    """`cells` maps a series to its new values by month, which may run one past the table."""
    months = history.monthly.index
    table = history.monthly.reindex(pd.period_range(months[0], months[-1] + 1))
    for name, values in cells.items():
        for month, value in values.items():
            table.loc[month, name] = value
    return replace(history, monthly=table)


def fails(*_, **__):
    raise FitError("R-hat is 1.5.")


def test_a_first_brief_is_compared_with_last_months_data(history, brief, gathered):
    august = history.through(pd.Period("2026-08", "M"))
    assert brief.odds.previous == headline_outlook(august, august, 0).probability
    assert (brief.change.against, brief.release.revisions) == ("rebuilt", None)
    assert brief.failures == {}
    assert len(gathered.diagnostics) == 7
    assert all(gathered.diagnostics.values())
    assert gathered.diagnostics["tanh_annual"]["parameters"]["lam"]["ess"] >= 2000


def test_the_next_month_and_its_update_are_compared_with_the_brief_sent(history, brief, mailed):
    september = history.monthly.loc["2026-09", "PAYEMS"]
    october = edited(
        replace(history, as_of=date(2026, 11, 6)),
        UNRATE={"2026-08": 4.3, "2026-10": 4.9},
        PAYEMS={"2026-09": september - 40, "2026-10": september - 290},
    )
    edition, told, text = made(october, mailed)
    parts = {part["cause"]: part for part in told["change"]["parts"]}
    moved = told["recession"]["probability"] - brief.odds.probability
    assert list(parts) == ["revisions", "UNRATE", "PAYEMS", "refitting"]
    assert sum(part["change"] for part in parts.values()) == pytest.approx(moved, abs=0.0003)
    assert parts["UNRATE"]["change"] > 0.05
    points = sum(part["points"] for part in parts.values())
    assert told["subject"].endswith(f"odds {told['odds']['probability']:.0%}, up {points}")
    assert told["alert"]["surprise"]
    assert f"We had expected {brief.forecast[0].q50:.1f}%; 4.9% is above" in text
    assert "Revised: August from 4.1% to 4.3%." in text
    assert told["payrolls"]["last"] == {"forecast": brief.payrolls.forecast, "rebuilt": False}
    assert "October brought a loss of 250,000; we had expected" in text
    assert "payrolls were revised down by 40,000 in all." in text
    assert told["track_record"]["last_month"] == "2026-10"

    claims = edited(october, ICSA={"2026-08": 300_000})
    _, update, _ = made(claims, Context(told, october, told["alert"]["level"], edition.record))
    assert [x["cause"] for x in update["change"]["parts"]] == ["revisions", "ICSA", "refitting"]
    assert update["release"]["expected"] == told["release"]["expected"]
    assert update["payrolls"]["revised"] == 0
    assert update["payrolls"]["last"] == told["payrolls"]["last"]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [({"ICSA": {"2026-08": 320_000}}, "ICSA"), ({"ICSA": {"2026-07": 320_000}}, "revisions")],
)
def test_a_move_is_put_down_to_what_caused_it(history, brief, cells, cause):
    new = edited(history, **cells)
    baseline = Baseline("brief", history, True, brief.odds.probability, (), {})
    explained = change.explain_change(headline_outlook(new, new, 0), new, baseline, 0)
    total = explained.after - explained.before
    assert total > 0.04
    assert {x.cause: x.change for x in explained.parts}[cause] == pytest.approx(total, rel=0.25)


def test_a_scenario_is_marked_and_stays_out_of_the_record(history, brief, mailed):
    edition, told, text = made(history, replace(mailed, what_if={"2026-10": 4.9}))
    assert (told["month"], told["rate"], told["scenario"]) == ("2026-10", 4.9, {"2026-10": 4.9})
    assert told["forecast"][0]["month"] == "2026-11"
    assert told["forecast"][0]["q50"] > 4.6
    assert told["odds"]["previous"] == brief.odds.probability < told["odds"]["probability"]
    assert told["subject"].startswith("[Scenario")
    assert "Scenario. Assumed, not published: 4.9% in October 2026." in text[:150]
    assert all(b"Scenario" in row for row in edition.files["forecast.csv"].splitlines()[1:])
    assert "preview.eml" not in edition.files
    assert told["track_record"] == json.loads(json.dumps(mailed.last_brief["track_record"]))


def test_the_odds_beside_a_print_are_those_of_its_scenario(history, brief):
    outcomes = brief.next_month.outcomes
    assert outcomes[-1].likeliest == outcomes[-1].low
    for outcome in (outcomes[0], outcomes[-1]):
        assumed = assume(history, {"2026-10": outcome.likeliest})
        scenario = headline_outlook(history, assumed, OPTIONS.seed).probability
        assert outcome.odds == pytest.approx(scenario, abs=0.006)


def test_another_series_has_odds_of_a_rise_and_nothing_national(history):
    state = history.monthly.loc["2000":].assign(CAUR=history.monthly["U6RATE"])
    edition, told, text = made(replace(history, series="CAUR", monthly=state), Context())
    assert told["p_rise"] == told["odds"]["probability"] > 0
    assert told["recession"] == {"probability": None}
    assert (told["sahm"], told["rules"]) == ({"value": None, "triggered": None}, {})
    assert "California unemployment 7.6% in September; odds of a one-point rise" in told["subject"]
    assert "one-point rise, to 8.6% or more, within 12 months" in told["headline"]
    assert told["track_record"]["basis"] in text
    assert "recession" not in text.partition("Method")[0].lower()
    assert "Sahm" not in text + mail_text(edition.files["preview.eml"])
    assert told["failures"] == []


def test_an_unadjusted_series_is_adjusted_first_and_says_so(history):
    raw = history.monthly.loc["2014":"2026-01", ["UNRATENSA"]]
    _, told, text = made(replace(history, series="UNRATENSA", monthly=raw), Context())
    assert told["rate"] == pytest.approx(4.3, abs=0.15)  # the official one; unadjusted, it is 4.7
    assert not told["alert"]["surprise"]
    assert "Adjusted. We have taken the seasonal swing out" in text[:250]
    assert "no downturn to learn from" in text[:350]
    assert told["track_record"] is None


def test_a_triggered_rule_is_kept_apart_from_a_dated_recession(sample):
    edition, told, _ = made(published_by(sample, date(2024, 9, 30)), Context(look_back="as_of"))
    assert told["sahm"] == {"value": 0.57, "triggered": True}
    assert "as of 2024-09-30]" in told["subject"]
    for text in readings(edition.files):
        assert "Sahm 0.57 0.50 Triggered" in text
        assert "not a recession in itself" in text
        assert "latest month of NBER-dated recession is April 2020" in text


def test_the_rate_alone_after_a_gap_gives_a_brief_that_says_what_is_missing(history):
    alone = replace(history, monthly=history.monthly.loc[:"2025-11", ["UNRATE"]])
    _, told, text = made(alone, Context())
    assert told["release"]["expected"]["origin"] == "2025-09"
    assert "Up from 4.4% in September." in text
    assert "There is no rate for October 2025." in text.partition("Alert level")[0]
    for name in (*headline.INPUTS, "UNRATENSA", "JTSJOL", "IURSA", "USREC"):
        assert f"({name})" in text
    assert told["recession"]["probability"] > 0
    assert told["failures"] == []


def test_without_the_headline_the_fan_is_logits_and_the_level_stays(history, monkeypatch):
    monkeypatch.setattr(headline, "fit", fails)
    edition, told, text = made(history, Context(level="warning"))
    assert told["recession"]["probability"] is told["p_rise"] is told["change"] is None
    assert (told["alert"]["level"], told["forecast_model"]) == ("warning", "logit")
    assert len(told["forecast"]) == 24
    assert told["forecast"][0]["q50"] == pytest.approx(4.2, abs=0.05)
    assert "comes from the simpler monthly logit model" in text
    assert "R-hat is 1.5." in told["failures"][0]
    assert edition.diagnostics["headline"] is None
    assert message(edition.files["brief.eml"])["Subject"].endswith("odds not available")


def test_a_failed_part_is_left_out_and_named(history, mailed, monkeypatch):
    fit = reversion.fit

    def fit_but_annual_logit(history, name, frequency, seed):
        failing = (name, frequency) == ("logit", Frequency.ANNUAL)
        return (fails if failing else fit)(history, name, frequency, seed)

    monkeypatch.setattr(reversion, "fit", fit_but_annual_logit)
    monkeypatch.setattr("unemp.payrolls.nowcast.nowcast", fails)
    monkeypatch.setattr("unemp.seasonal.opinion.second_opinion", lambda _: np.linalg.inv([[0]]))
    monkeypatch.setattr(record, "update", lambda *_: 1 / 0)
    edition, told, text = made(history, Context(record=mailed.record))
    assert told["long_run"]["logit"] == {"p_reach": None}
    assert told["long_run"]["tanh"] == mailed.last_brief["long_run"]["tanh"]
    assert not told["long_range"]["annual_fan"]
    assert not told["long_range"]["highest"]
    assert told["payrolls"] is told["seasonal"] is told["track_record"] is None
    assert told["recession"] == mailed.last_brief["recession"]
    assert len(told["failures"]) == 4
    assert "the seasonal check, the payroll nowcast and the track record failed" in text
    assert edition.record == mailed.record
    assert edition.diagnostics["logit_annual"] is None


def test_with_every_fit_failed_the_print_and_the_rules_still_go_out(history, monkeypatch):
    monkeypatch.setattr(headline, "fit", fails)
    monkeypatch.setattr(reversion, "fit", fails)
    edition, told, text = made(replace(history, monthly=history.monthly[["UNRATE"]]), Context())
    assert (told["rate"], told["sahm"]["value"], told["forecast"]) == (4.2, 0, [])
    assert told["alert"]["level"] is None
    assert "there is no forecast" in text
    assert "preview.eml" not in edition.files
