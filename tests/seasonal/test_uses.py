"""The guard against unadjusted input, the second opinion, and the command."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from tests.histories import generated_rate, history_of
from unemp.cli import app
from unemp.errors import DataError, SettingsError
from unemp.seasonal.adjust import adjust_if_seasonal, is_seasonal
from unemp.seasonal.opinion import second_opinion


def windows(values, months):
    return [values.iloc[first : first + months] for first in range(0, len(values) - months, 13)]


@pytest.mark.parametrize("months", [48, 120])
def test_windows_of_the_national_rate_are_told_apart(sample, months):
    table = sample.monthly[:"2020-02"]
    assert not any(map(is_seasonal, windows(table["UNRATE"], months)))
    assert all(map(is_seasonal, windows(table["UNRATENSA"], months)))


def test_no_state_is_taken_for_seasonal(reference_data):
    table = pd.read_csv(reference_data / "checks" / "states.csv", index_col=0)
    assert table.shape[1] == 51
    for name, values in table.items():
        history = history_of(values, table.index[0], name)
        assert adjust_if_seasonal(history) is history


def test_an_adjusted_series_costs_no_import_of_statsmodels():
    code = (
        "import sys; from unemp.job.collect import collect\n"
        "from unemp.seasonal.adjust import adjust_if_seasonal\n"
        "from unemp.settings import load_settings\n"
        "history = collect(load_settings(source=['sample']))\n"
        "assert adjust_if_seasonal(history) is history and 'statsmodels' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_an_unadjusted_rate_is_adjusted_once_and_the_notes_say_so(sample):
    raw = replace(sample, series="UNRATENSA", monthly=sample.monthly["2005-01":])
    adjusted = adjust_if_seasonal(raw)
    gaps = (adjusted.rate - sample.rate).abs()
    assert gaps[~sample.is_excluded(gaps.index)].mean() < 0.08
    assert np.isnan(adjusted.rate["2025-10"])
    assert adjusted.rate.equals(adjusted.rate.round(1))
    assert "against 4 unadjusted" in adjusted.notes[-1]
    assert raw.rate.iloc[-1] == 4.0
    assert adjust_if_seasonal(adjusted) is adjusted


@pytest.mark.parametrize("as_share", [False, True])
def test_a_swing_is_removed_whether_an_amount_or_a_share(swinging, as_share):
    level = generated_rate(180) * np.linspace(0.5, 2, 180)
    swing = np.tile(swinging.swing, 15)
    values = level * np.exp(swing / 3) if as_share else level + swing
    assert np.abs(adjust_if_seasonal(history_of(values)).rate - level).mean() < 0.08


def test_a_swing_in_recent_years_alone_is_seen(swinging):
    values = generated_rate(900)
    values[-96:] += np.tile(swinging.swing, 8) / 2
    assert is_seasonal(history_of(values).rate)


def test_a_series_too_short_to_test_is_said_to_be():
    assert "too short" in adjust_if_seasonal(history_of(generated_rate(18))).notes[0]


def with_added(history, name, months, amount):
    monthly = history.monthly.copy()
    monthly.loc[months, name] += amount
    return replace(history, monthly=monthly)


def test_only_an_unusual_gap_is_flagged(sample):
    usual = second_opinion(sample)
    assert (str(usual.month), usual.official_move, usual.flagged) == ("2026-09", 0.1, False)
    odd = second_opinion(with_added(sample, "UNRATE", "2026-09", 0.3))
    assert odd.flagged
    assert (odd.gap, odd.usual_gap) == pytest.approx((usual.gap - 0.3, usual.usual_gap))


def test_the_pandemic_does_not_sway_the_opinion(sample):
    assert second_opinion(with_added(sample, "UNRATENSA", "2020-06", 9)).own_move == pytest.approx(
        second_opinion(sample).own_move
    )


def test_the_move_across_a_gap_is_from_the_last_published_month(sample):
    opinion = second_opinion(sample.through(pd.Period("2025-11")))
    assert str(opinion.since) == "2025-09"
    assert opinion.official_move == pytest.approx(sample.rate["2025-11"] - sample.rate["2025-09"])
    assert abs(opinion.gap) < 0.2


def test_a_pattern_that_has_moved_is_called_drifting(sample):
    assert not second_opinion(sample).drifting
    julys = [pd.Period(f"{year}-07") for year in (2024, 2025, 2026)]
    assert second_opinion(with_added(sample, "UNRATENSA", julys, 0.8)).drifting


def test_the_opinion_says_what_it_lacks(sample):
    for monthly in (sample.monthly[["UNRATE"]], sample.monthly["2019-01":]):
        with pytest.raises(DataError, match="UNRATENSA"):
            second_opinion(replace(sample, monthly=monthly))
    with pytest.raises(DataError, match="UNRATENSA through 2026-09"):
        second_opinion(with_added(sample, "UNRATENSA", "2026-09", float("nan")))


def run(*arguments):
    result = CliRunner().invoke(app, ["seasonal", *map(str, arguments)], catch_exceptions=False)
    return result.stdout


def test_the_groundfish_example_is_reproduced(reference_data):
    file = reference_data / "checks" / "groundfish.csv"
    result = json.loads(run("--source", file, "--break-year", 2010, "--json"))
    assert (round(result["mae"], 2), round(result["break_mae"], 5)) == (45.48, 86.62774)
    assert list(result["variances"].values()) == pytest.approx([8338, 2362, 2203], abs=1)
    assert {result["peak_month"][str(year)] for year in range(2001, 2009)} == {7}
    assert {result["peak_month"][str(year)] for year in range(2010, 2015)} == {8}


def test_the_command_takes_the_unadjusted_rate_and_writes_its_files(tmp_path):
    text = run("--source", "sample", "--through", "1960-06", "--csv", "s.csv", "--chart", "s.png")
    assert text.startswith("UNRATENSA in 1960-06")
    assert "One step ahead" in text
    states = pd.read_csv("s.csv")
    np.testing.assert_allclose(states["adjusted"] + states["seasonal"], states["observed"])
    assert (tmp_path / "s.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(SettingsError, match="cannot be written"):
        run("--source", "sample", "--through", "1960-06", "--csv", "no/folder.csv")


@pytest.mark.parametrize(("series", "told"), [("UNRATE", True), ("UNRATENSA", False)])
def test_the_command_says_when_a_series_has_no_swing(series, told):
    printed = run("--source", "sample", "--series", series, "--through", "1960-12")
    assert ("no clear seasonal swing" in printed) is told


def test_a_failed_download_is_not_replaced_by_the_adjusted_rate(sample, monkeypatch):
    left = replace(sample, monthly=sample.monthly[["UNRATE"]], unavailable=("UNRATENSA",))
    monkeypatch.setattr("unemp.job.collect.collect", lambda *_, **__: left)
    with pytest.raises(DataError, match="download of UNRATENSA failed"):
        run("--source", "sample")


def test_the_json_of_a_short_series_with_a_gap_is_valid(swinging):
    values = swinging(30) * 1000
    values.iloc[20] = np.nan
    values.to_csv("generated.csv", index_label="date")
    result = json.loads(run("--source", "generated.csv", "--slope", "--json"))
    assert result["one_step"] is None
    assert result["states"][20]["adjusted"] is None
    assert len(result["forecast"]) == 12
