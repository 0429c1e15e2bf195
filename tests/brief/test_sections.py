"""The numbers of each section, against figures worked out by hand."""

from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from unemp.brief.prose.next_month import sahm_cell
from unemp.brief.sections.baseline import Baseline
from unemp.brief.sections.change import apportion
from unemp.brief.sections.figures import Spread, chance, spreads
from unemp.brief.sections.next_month import MOST_ROWS, tabulate
from unemp.brief.sections.planning import averages
from unemp.brief.sections.provenance import NextReport, next_report
from unemp.brief.sections.release import Revision, read_release
from unemp.brief.sections.scenario import assume
from unemp.errors import SettingsError
from unemp.models.paths import Paths


def month(text):
    return pd.Period(text, "M")


def planned(origin, past, future, fiscal_year_start=10):
    paths = Paths(month(origin), np.array(past, dtype=float), np.array(future, dtype=float))
    return {x.period: x for x in averages(paths, spreads(paths), fiscal_year_start)}


def test_cases_of_an_average_come_from_whole_paths():
    # Every month is 3 or 5, but every path averages 4 over any year.
    zigzags = [[3, 5] * 12, [5, 3] * 12] * 50
    plan = planned("2026-12", [4] * 24, zigzags)
    assert (plan["2027-01"].low, plan["2027-01"].high) == (3, 5)
    assert (plan["2027"].low, plan["2027"].base, plan["2027"].high) == (4, 4, 4)


def test_the_cases_are_the_5th_50th_and_95th_percentiles():
    year = planned("2026-12", [4] * 24, [[1 + n**2 / 1000] * 24 for n in range(101)])["2027"]
    assert (year.low, year.base, year.high, year.mean) == (1.025, 3.5, 10.025, 4.35)


def test_an_average_counts_known_months_and_leaves_out_a_gap():
    plan = planned("2025-11", [4.0] * 22 + [np.nan, 4.6], [[5.0] * 24])
    quarter, year = plan["2025-Q4"], plan["2025"]
    assert (quarter.base, quarter.months_published, quarter.months_missing) == (4.8, 1, 1)
    assert year.base == round((9 * 4.0 + 4.6 + 5.0) / 11, 3)
    assert "2027" not in plan  # it ends after the forecast does


@pytest.mark.parametrize(
    ("start", "name", "first", "last"),
    [
        (10, "FY2027", "2026-10", "2027-09"),
        (7, "FY2027", "2026-07", "2027-06"),
        (1, "FY2026", "2026-01", "2026-12"),
        (12, "FY2026", "2025-12", "2026-11"),
    ],
)
def test_a_fiscal_year_is_named_for_its_end(start, name, first, last):
    rates = np.arange(48.0)  # of 2024-10 onward
    year = planned("2026-09", rates[:24], [rates[24:]], start)[name]
    assert (year.first_month, year.last_month) == (first, last)
    assert year.base == month(first).ordinal - month("2024-10").ordinal + 5.5


@given(st.lists(st.floats(-40, 40), min_size=1, max_size=8), st.floats(0, 100))
def test_printed_parts_add_up_to_the_printed_change(parts, before):
    printed = round(before + sum(parts)) - round(before)
    whole = apportion(parts, printed)
    assert sum(whole) == printed
    assert np.abs(np.subtract(whole, parts)).max() <= 1 + 1e-9


def test_rounding_gives_no_point_to_a_part_that_did_not_move():
    assert apportion([0.0, 0.6, 0.6], 3) == [0, 2, 1]


@given(st.floats(0.01, 4), st.floats(3.5, 6))
def test_outcomes_cover_every_print_once_and_say_which_trigger_sahm(sd, centre):
    firsts = np.clip(np.random.default_rng(0).normal(centre, sd, 2000), 0, None)
    paths = Paths(month("2026-09"), np.array([4.0] * 22 + [4.5, 4.5]), firsts[:, None])
    ahead = tabulate(paths, lambda rate: rate / 100, sahm=True)
    assert ahead.sahm_print == 4.5  # three months of 4.5 against a low of 4.0
    assert len(ahead.outcomes) <= MOST_ROWS
    assert sum(x.chance for x in ahead.outcomes) == pytest.approx(1, abs=0.002)
    prints = firsts.round(1)
    for outcome in ahead.outcomes:
        high = np.inf if outcome.high is None else outcome.high
        here = (prints >= (outcome.low or 0)) & (prints <= high)
        assert (outcome.chance, outcome.odds) == (
            chance(here.mean()),
            chance(outcome.likeliest / 100),
        )
        _, counts = np.unique(prints[here], return_counts=True)
        assert (prints[here] == outcome.likeliest).sum() == counts.max()
        cell, triggers = sahm_cell(outcome, 4.5), prints[here] >= 4.5
        if cell in ("Yes", "No"):
            assert (triggers == (cell == "Yes")).all()
        else:
            assert cell == "From 4.5%"
            assert None in (outcome.low, outcome.high)


def released(sample, low, high, old=None):
    band = Spread("2026-09", 4, low, 4, 4, 4, 4, 4, high)
    old = old or sample.through(month("2026-08"))
    return read_release(sample, Baseline("brief", old, True, 0.1, (band,), {}))


@pytest.mark.parametrize(
    ("low", "high", "surprise"),
    [(3.9, 4.3, False), (3.9, 4.16, False), (3.9, 4.14, True), (4.24, 4.6, False), (4.26, 5, True)],
)
def test_a_surprise_is_a_print_outside_the_band_as_it_is_printed(sample, low, high, surprise):
    assert released(sample, low, high).surprise is surprise  # the print is 4.2


def test_revisions_are_the_months_whose_print_changed(sample):
    old = sample.through(month("2026-08"))
    table = old.monthly.copy()
    table.loc["2026-07", "UNRATE"] = 4.3
    revised = released(sample, 4, 5, replace(old, monthly=table)).revisions
    assert revised == (Revision("2026-07", 4.3, 4.1),)
    assert released(sample, 4, 5).revisions == ()


@pytest.mark.parametrize(
    ("through", "excluded", "unfamiliar"),
    [("2020-04", True, True), ("2020-04", False, True), ("2021-06", True, True)]
    + [(ordinary, True, False) for ordinary in ("2008-12", "2022-01", "2025-11")],
)
def test_a_month_unlike_those_learned_from_is_noticed(sample, through, excluded, unfamiliar):
    history = replace(sample, excluded=sample.excluded if excluded else None).through(
        month(through)
    )
    nothing = Baseline("rebuilt", history.through(month(through) - 1), False, None, (), {})
    assert read_release(history, nothing).unfamiliar is unfamiliar


def test_the_next_report_is_given_only_where_it_is_known(sample):
    assert next_report(sample, "2026-11-13") == NextReport("2026-11-13", announced=True)
    assert next_report(sample, None) == NextReport("2026-11-06", announced=False)
    assert next_report(replace(sample, as_of=date(2026, 11, 7)), None) is None
    assert next_report(replace(sample, series="U6RATE"), "2026-11-06") is None


def test_assumed_prints_extend_the_rate_and_nothing_else(sample):
    assumed = assume(sample, {"2026-11": 4.9, "2026-10": 4.6})
    assert assumed.rate.iloc[-3:].tolist() == [4.2, 4.6, 4.9]
    assert assumed.monthly.iloc[-2:].count().sum() == 2
    assert sample.origin == month("2026-09")


@pytest.mark.parametrize(
    ("prints", "cause"),
    [
        ({"2026-11": 4.6}, "hole after 2026-09. Give a print for 2026-10"),
        ({"2026-10": 4.6, "2026-12": 4.6}, "hole after 2026-10. Give a print for 2026-11"),
        ({"2026-09": 4.6}, "not after the last print.*--through"),
        ({"2026-13": 4.6}, "not a month"),
        *[({"2026-10": rate}, "between 0 and 100") for rate in (-1, 0, 100, np.nan, np.inf)],
        ({str(month("2026-10") + ahead): 5.0 for ahead in range(25)}, "at most 24"),
    ],
)
def test_a_bad_scenario_is_refused(sample, prints, cause):
    with pytest.raises(SettingsError, match=cause):
        assume(sample, prints)
