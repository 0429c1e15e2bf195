import json
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from tests.commands import unemp
from unemp.cli import app
from unemp.errors import UnempError


def backtest(arguments):
    words = ["backtest", "--source", "sample", *arguments.split()]
    return CliRunner().invoke(app, words, catch_exceptions=False).stdout


def test_json_and_csv_agree_and_progress_stays_on_standard_error():
    flags = ["--from", "2017-06", "--to", "2019-06", "--csv", "out.csv", "--json"]
    result = unemp("backtest", "--source", "sample", *flags)
    document, table = json.loads(result.stdout), pd.read_csv("out.csv")
    assert "25/25" in result.stderr
    assert ",".join(table) == "origin,model,horizon,mean,q05,q95,crps,p_recession"
    assert table.groupby("model").size().to_dict() == {"ar1": 300, "headline": 300}
    year = table[(table["model"] == "headline") & (table["horizon"] == 12)]
    assert year["crps"].count() == document["cases"] == 21  # the rest touch March 2020
    scored = document["accuracy"]["headline"]["12"]["crps"]["value"]
    assert year["crps"].mean() == pytest.approx(scored, abs=1e-5)
    assert "revised" in document["basis"]


def test_the_text_names_rivals_and_alerts():
    text = backtest("--from 2007-11 --to 2008-04")
    for words in ("revised data", "CRPS", "probit", "base_rate", "early warning", "  2008-01: "):
        assert words in text


@pytest.mark.parametrize("model", ["ar1", "probit", "base_rate", "walk"])
def test_any_model_can_be_scored(model):
    text = backtest(f"--model {model} --from 2007-01 --to 2007-02 --csv out.csv")
    table = pd.read_csv("out.csv")
    assert text.startswith(f"{model} on UNRATE")
    assert (set(table["model"]), len(table)) == ({model}, 24)
    assert table["p_recession"].between(0, 1).all()


def test_another_series_is_scored_on_its_own_rises():
    document = json.loads(backtest("--series U6RATE --from 2008-01 --to 2008-02 --json"))
    assert (document["event"], set(document["brier"])) == ("rise", {"headline", "ar1", "base_rate"})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--model oracle", "Choose from headline"),
        ("--from 2010", "YYYY-MM"),
        ("--from 2010-01 --to 2009-01", "within 1949-12 to 2026-09"),
        ("--csv nowhere/out.csv", "cannot be written"),
        ("--series UNRATENSA", "seasonal swing"),
        ("--series U6RATE --model probit", "probit needs"),
        ("--spf absent.csv", "cannot be read"),
    ],
)
def test_bad_flags_are_refused(arguments, cause):
    Path("kept.csv").write_text("earlier")
    with pytest.raises(UnempError, match=cause):
        backtest("--csv kept.csv " + arguments)
    assert Path("kept.csv").read_text() == "earlier"


def test_real_time_against_the_survey(reference_data):
    checks = reference_data / "checks"
    files = f"--vintages {checks / 'vintages.csv.gz'} --spf {checks / 'spf_unemp_mean.csv'}"
    document = json.loads(backtest(f"{files} --to 2000-01 --json"))
    assert (document["first"], document["failures"]) == ("1999-07", 0)
    assert "real-time" in document["basis"]
    assert [row["surveys"] for row in document["spf"]] == [3] * 4
