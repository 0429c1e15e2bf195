"""The report on awkward data, and the command that writes it."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import unemp
from tests.commands import refusal
from tests.commands import unemp as command
from tests.histories import generated_rate, history_of
from unemp import api
from unemp.cli import app
from unemp.errors import FitError
from unemp.models import reversion
from unemp.models.catalogue import MODELS
from unemp.report import backtest, surprise
from unemp.report.chapter import rate_span
from unemp.report.checks import features
from unemp.report.study import RUNAWAY, Study, fit_all


def study_of(history, *, as_given=None, outcomes=None, models=("walk",)):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("unemp.report.study.MODELS", {x: MODELS[x] for x in models})
        fits, failures = fit_all(history, 0)
    outcomes = history.rate if outcomes is None else outcomes
    return Study(history, as_given or history, outcomes, fits, failures, 0, 7.0, 8)


def test_a_short_series_with_gaps_loses_only_the_fits_that_it_cannot_bear():
    rate = generated_rate(66, level=22)
    rate[[23, 47]] = np.nan  # two Decembers, which leaves no annual change
    page = unemp.make_report(history_of(rate, name="<b>Spain & co"))
    assert {key.split("_")[1] for key in page.numbers["failures"]} == {"annual"}
    assert len(page.numbers["estimates"]) == len(page.numbers["failures"]) == 5
    assert "These fits failed and are left out: annual walk, annual linear" in page.html
    assert "needs 5 annual changes" in page.html
    assert "&lt;b&gt;Spain &amp; co" in page.html
    assert "<b>" not in page.html
    assert page.numbers["turning_points"]["recessions"] is None
    assert page.numbers["surprise"]["outcome"] is None
    assert 15 < page.numbers["stationary"]["logit_monthly"]["q50"] < 30
    json.dumps(page.numbers, allow_nan=False)


def test_the_report_stands_when_every_fit_fails(monkeypatch):
    def fail(*_):
        raise FitError("The chains were stuck.")

    monkeypatch.setattr(reversion, "fit", fail)
    page = unemp.make_report("sample")
    assert len(page.numbers["failures"]) == 10
    assert "0 of 10 fits passed" in page.html
    assert "The chains were stuck." in page.html
    assert page.numbers["turning_points"]["upturns"] > 42


def test_three_equal_annual_changes_are_not_fitted(sample):
    # Any model can pass through all three, and would then be sure of next year.
    study = study_of(history_of(sample.rate["2022-01":], start="2022-01"))
    assert (list(study.failures), [x.key for x in study.fits]) == (
        ["walk_annual"],
        ["walk_monthly"],
    )


def test_later_months_change_the_outcome_and_no_forecast(sample):
    history = sample.through(pd.Period("2019-12", "M"))
    blind = surprise.chapter(study_of(history)).numbers
    told = surprise.chapter(study_of(history, outcomes=sample.rate)).numbers
    assert (blind["outcome"], blind["walk_annual"]["p_at_least"]) == (None, None)
    assert told["outcome"] == 6.7
    assert told["walk_annual"] | {"p_at_least": None} == blind["walk_annual"]


def test_todays_report_still_asks_about_2020_from_2019(sample, through_2019):
    assert surprise.chapter(study_of(sample)).numbers == through_2019.numbers["surprise"]


def test_the_backtest_sees_no_later_month_and_skips_the_pandemic(sample, monkeypatch):
    study, seen = study_of(sample), []
    monkeypatch.setattr(backtest, "adjust_if_seasonal", lambda x: seen.append(x) or x)
    origins = backtest.chapter(study).numbers["origins"]
    assert [str(known.monthly.index[-1]) for known in seen] == origins
    assert not {"2019-12", "2020-12", "2021-12"} & set(origins)
    assert origins[-1] == "2024-12"


def test_the_backtest_scores_the_december_after():
    # A rate that climbs 1.2 a year: a walk, whose shocks are 0.1 a month, is always that far off.
    study = study_of(history_of(2 + np.arange(120) / 10, start="1980-01"))
    found = backtest.chapter(study).numbers["walk_monthly"]
    assert found["crps"] == pytest.approx(1.2 - 0.1 * (12 / np.pi) ** 0.5, abs=0.03)
    assert found["covered"] == 0


def test_a_runaway_path_prints_no_figure():
    assert rate_span({"q05": 5.8, "q95": RUNAWAY}) == "5.8 to over 100"


def test_momentum_is_not_read_across_a_gap():
    change = np.array([1.0, 1.0, -1.0, -1.0])
    assert features(np.zeros(4), change, np.array([True, False, True]))["momentum"] == 1


@pytest.fixture
def report(monkeypatch, through_2019):
    """Runs the command, with the slow part done once."""
    asked = []
    monkeypatch.setattr(api, "make_report", lambda *a, **k: asked.append((a, k)) or through_2019)

    def run(*flags):
        result = CliRunner().invoke(
            app, ["report", "--source", "sample", "--through", "2019-12", *flags]
        )
        assert result.exit_code == 0, result.exception
        assert asked[-1] == ((["sample"],), {"series": None, "through": "2019-12", "seed": None})
        return result.stdout

    return run


def test_the_command_writes_one_file_and_says_where(report, through_2019):
    path = Path.cwd() / "report-UNRATE-2019-12.html"
    assert str(path) in report()
    assert path.read_text(encoding="utf-8") == through_2019.html


def test_json_and_standard_output(report, through_2019):
    assert report("--output", "-") == through_2019.html
    assert list(Path.cwd().iterdir()) == []
    document = json.loads(report("--json", "--output", "mine.html"))
    assert document.pop("files") == {"html": str(Path.cwd() / "mine.html")}
    assert document == through_2019.numbers


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--output", "absent/report.html"], "a folder that exists"),
        (["--output", "-", "--json"], "both need standard output"),
    ],
)
def test_a_bad_destination_is_refused_before_the_work(flags, cause):
    assert cause in refusal(command("report", "--source", "sample", *flags))


@pytest.mark.services
def test_a_new_process_gives_the_same_report_without_arviz(through_2019):
    Path("arviz.py").write_text("raise ImportError")  # `python -m` looks here first
    result = command("report", "--source", "sample", "--through", "2019-12", "--json")
    assert result.returncode == 0, result.stderr
    document = json.loads(result.stdout)
    assert len(document["backtest"]["origins"]) == backtest.MOST_ORIGINS
    assert all(document[key] == x for key, x in through_2019.numbers.items() if key != "backtest")


@pytest.mark.services
def test_nothing_is_clipped_or_fetched_in_a_browser(through_2019):
    playwright = pytest.importorskip("playwright.sync_api")
    address, requests = through_2019.save("report.html").as_uri(), []
    clipped = """[document.documentElement, ...document.querySelectorAll(".tabular")]
        .filter(box => box.scrollWidth > box.clientWidth).map(box => box.innerText.slice(0, 40))"""
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        for width in (375, 1200):
            page = browser.new_page(viewport={"width": width, "height": 800})
            page.on("request", lambda request: requests.append(request.url))
            page.goto(address)
            assert page.evaluate(clipped) == []
            assert page.evaluate("[...document.images].every(x => x.naturalWidth && x.alt)")
    assert {url for url in requests if not url.startswith("data:")} == {address}
