import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from tests.payrolls.generated import weekly_claims
from unemp.cli import app
from unemp.data.vintages import Vintages
from unemp.errors import DataError, SettingsError
from unemp.evaluation.payrolls import backtest_payrolls, first_prints, score
from unemp.payrolls.nowcast import eve_of_report

JUNE = pd.Period("2019-06")


def run(*arguments):
    command = ["payrolls", "--source", "sample", *map(str, arguments)]
    return CliRunner().invoke(app, command, catch_exceptions=False).stdout


def generated_vintages(sample, *later):
    levels = sample.monthly["PAYEMS"][:"2019-04"]
    rows = [("2019-05-03", month.start_time, value) for month, value in levels.items()]
    rows = pd.DataFrame([*rows, *later], columns=["realtime_start", "date", "value"])
    rows = rows.astype({"realtime_start": "M8[s]", "date": "M8[s]"}).assign(series="PAYEMS")
    return Vintages.from_rows(rows, "generated")


def test_a_forecast_is_blind_to_all_that_came_out_later(sample):
    history = replace(sample, weekly=weekly_claims(sample))
    monthly, weekly = history.monthly.copy(), history.weekly.copy()
    monthly.loc[JUNE:] *= 1.3
    weekly.loc[pd.Timestamp(eve_of_report(JUNE)) - pd.Timedelta(days=4) :] *= 2

    def forecast(**tables):
        table = backtest_payrolls(replace(history, **tables), "PAYEMS", JUNE, JUNE)
        return table[["mean", "q05", "q95"]]

    assert forecast().equals(forecast(monthly=monthly, weekly=weekly))
    weekly.loc["2019-06-15"] *= 1.5
    assert not forecast().equals(forecast(weekly=weekly))


def test_real_time_is_scored_on_first_prints_even_when_a_report_comes_early(sample):
    def table(june):
        vintages = generated_vintages(
            sample,
            ("2019-06-07", "2019-05-01", 150_700),
            ("2019-07-02", "2019-05-01", 150_650),
            ("2019-07-02", "2019-06-01", june),
            ("2019-08-02", "2019-06-01", 151_000),
        )
        assert first_prints(vintages, "PAYEMS").index.astype(str).tolist() == ["2019-05", "2019-06"]
        return backtest_payrolls(sample, "PAYEMS", JUNE, vintages=vintages, models=["headline"])

    one, other = table(150_800), table(150_000)
    assert (one["outcome"].item(), other["outcome"].item()) == (150, -650)
    assert one["mean"].item() == other["mean"].item()


def test_a_month_reported_with_the_one_before_is_scored_as_the_naive_rule(sample):
    november = pd.Period("2025-11")
    row = backtest_payrolls(sample, "PAYEMS", november, november, models=["headline"]).iloc[0]
    assert row["failed"]
    assert row["mean"] == pytest.approx(sample.monthly["PAYEMS"].diff()["2024-10":"2025-09"].mean())


def test_scores_follow_their_definitions():
    table = pd.DataFrame(
        {"outcome": [10, -20], "mean": [13, 4], "q05": [0, -5], "q95": [20, 9], "level": [100, 300]}
    )
    result = score(table.assign(model="m", failed=[False, True]))["m"]
    assert (result.mae, result.right_direction, result.coverage, result.failed) == (13.5, 1, 0.5, 1)
    assert result.r2_levels == pytest.approx(1 - (9 + 576) / 20_000)


def test_the_papers_figures_hold_and_the_naive_rule_is_beaten():
    period = ("--from", "2012-01", "--to", "2020-03")
    result = json.loads(
        run("--target", "PAYNSA", "--backtest", *period, "--csv", "b.csv", "--json")
    )
    headline, naive = result["scores"]["headline"], result["scores"]["year_ago"]
    assert (naive["months"], round(naive["mae"]), naive["right_direction"]) == (99, 131, 98)
    assert headline["r2_levels"] >= 0.9985
    assert headline["right_direction"] >= 98
    assert headline["mae"] < naive["mae"]
    table = pd.read_csv("b.csv")
    assert list(table) == ["month", "model", "forecast", "q05", "q95"]
    assert table["month"].iloc[[0, -1]].tolist() == ["2012-01", "2020-03"]


@pytest.mark.services
def test_real_time_beats_the_naive_rule_with_an_honest_range(reference_data):
    checks = reference_data / "checks"
    data = ("--source", checks / "claims_weekly.csv", "--vintages", checks / "vintages.csv.gz")
    covered = []
    for first, last, naive, most in (
        ("2010-01", "2019-12", 70.5, 66),
        ("2023-01", "2025-08", 72.6, 65),
    ):
        result = json.loads(run(*data, "--backtest", "--from", first, "--to", last, "--json"))
        headline = result["scores"]["headline"]
        assert "revised claims" in result["basis"]
        assert round(result["scores"]["mean_12"]["mae"], 1) == naive
        assert headline["mae"] < most
        covered += [headline["coverage"]] * headline["months"]
    assert 0.85 <= np.mean(covered) <= 0.95


def test_the_command_prints_the_nowcast_and_writes_every_model():
    result = json.loads(run("--through", "2019-12", "--importances", "--csv", "n.csv", "--json"))
    headline = pd.read_csv("n.csv").set_index("model").loc["headline"]
    assert (result["month"], round(result["forecast"], 1)) == ("2020-01", headline["forecast"])
    assert set(result["importances"]) == {"trees_months", "trees_differences"}
    assert f"January 2020: {result['forecast']:+.0f} thousand" in run("--through", "2019-12")


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        (["--from", "2010-01"], SettingsError, "Add --backtest"),
        (["--backtest", "--from", "2010"], SettingsError, "YYYY-MM"),
        (["--backtest", "--from", "2030-01"], DataError, "Ask for others"),
        (["--backtest", "--from", "1948-01"], DataError, "Start later"),
        (["--series", "UNRATE"], SettingsError, "PAYEMS or PAYNSA"),
    ],
)
def test_a_wrong_request_is_refused(arguments, error, message):
    with pytest.raises(error, match=message):
        run(*arguments)
