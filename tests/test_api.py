"""The Python API gives what the commands give."""

import json
import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from typer.testing import CliRunner

import unemp
from tests.conftest import ROOT
from unemp.cli import app
from unemp.errors import DataError, SettingsError, UnempError

EARLY = "1976-06"  # the track record starts in 1976, so this brief is quick


def printed(*arguments):
    result = CliRunner().invoke(app, [*arguments, "--source", "sample", "--json"])
    assert result.exit_code == 0, result.exception
    return json.loads(result.stdout)


@pytest.fixture(scope="module")
def posterior():
    return unemp.fit("sample", "linear", "annual", through="2019-12", seed=3)


def test_fit_gives_the_commands_numbers(posterior):
    document = printed(
        "fit", "linear", "--frequency", "annual", "--through", "2019-12", "--seed", "3"
    )
    assert posterior.summary()["parameters"] == document["parameters"]


def test_the_brief_and_the_forecast_give_the_commands_numbers():
    brief = unemp.make_brief("sample", through=EARLY, seed=3)
    fan = unemp.forecast("sample", through=EARLY, seed=3)
    assert list(Path.cwd().iterdir()) == []
    document = printed("run", "--through", EARLY, "--seed", "3")
    assert brief.numbers == {key: document[key] for key in document.keys() - {"status", "files"}}
    assert brief.html == Path(document["files"]["html"]).read_text(encoding="utf-8")
    assert fan.reset_index().astype({"month": str}).to_dict("records") == document["forecast"]


@pytest.mark.parametrize(
    "form",
    [
        lambda rate: rate,
        lambda rate: rate.rename(None),
        lambda rate: rate.to_timestamp(),
        lambda rate: rate.to_timestamp(how="end"),
        lambda rate: rate.to_timestamp().tz_localize("Asia/Tokyo"),
        lambda rate: rate.dropna()[::-1],
        lambda rate: rate.astype("float32"),
        lambda rate: rate.astype("Float64"),
        lambda rate: rate.to_frame().assign(other=1.5),
        lambda rate: rate.to_timestamp().reset_index(),
        lambda rate: rate.to_timestamp().reset_index().dropna().iloc[:, ::-1],
    ],
)
def test_pandas_data_in_any_form_are_the_same_history(sample, form):
    rate = unemp.load(form(sample.rate)).rate
    pd.testing.assert_series_equal(rate, sample.rate, check_names=False)
    assert rate.name == "UNRATE"


def test_a_table_adds_to_other_sources(sample):
    mine = (sample.rate + 1).round(1).rename("mine")
    history = unemp.load(["sample", mine], series="MINE", through=pd.Period("2000-01", "M"))
    assert history.rate.tolist() == mine[:"2000-01"].tolist()
    assert history.has("GS10")
    narrowed = unemp.load(history, series="unrate", through="1999-12")
    assert narrowed.rate.tolist() == sample.rate[:"1999-12"].tolist()


def test_a_seasonal_series_is_adjusted_before_it_is_fitted(sample, caplog):
    rate = sample.rate["2010":"2016"]
    swinging = (rate + np.cos(np.pi * rate.index.month / 6) * 2).round(1).rename("mine")
    assert unemp.fit(swinging, "walk").draws["sigma"].mean() < 0.3 < swinging.diff().std() / 2
    assert "seasonal swing" in caplog.text


@pytest.mark.parametrize(
    ("call", "kind", "cause"),
    [
        (lambda rate: unemp.load(rate / 100), DataError, "in percent"),
        (lambda rate: unemp.load(rate.to_numpy()), DataError, "ndarray is no source"),
        (lambda rate: unemp.load(rate.reset_index(drop=True)), DataError, "a date"),
        (lambda rate: unemp.load(unemp.load(rate), through="1950-01"), DataError, "too short"),
        (lambda rate: unemp.fit(rate, "cubic"), SettingsError, "no model 'cubic'"),
        (lambda rate: unemp.fit(rate, "walk", "daily"), SettingsError, "no frequency 'daily'"),
        (lambda rate: unemp.make_brief(rate, what_if={"May": 4}), SettingsError, "assumed print"),
    ],
)
def test_bad_input_gets_a_plain_error(sample, call, kind, cause):
    with pytest.raises(kind, match=cause):
        call(sample.rate)


def test_arviz_gets_the_draws_and_the_likelihood(posterior, sample):
    pytest.importorskip("arviz")
    assert not hasattr(unemp.to_arviz(posterior), "log_likelihood")
    export = unemp.to_arviz(posterior, "sample", through="2019-12")
    assert export.posterior["phi"].dims == ("chain", "draw")
    assert (export.posterior["phi"].values == posterior.draws["phi"]).all()
    ubar, phi, sigma = (posterior.draws[name] for name in ("ubar", "phi", "sigma"))
    before, after = sample.rate["2007-12"], sample.rate["2008-12"]
    exact = norm.logpdf(after, ubar + phi * (before - ubar), sigma)
    found = export.log_likelihood["rate"].sel(month="2008-12").values
    np.testing.assert_allclose(found, exact, atol=1e-4)
    with pytest.raises(DataError, match="fitted to 71 changes"):
        unemp.to_arviz(posterior, "sample")


def test_without_arviz_the_error_says_what_to_install(posterior, monkeypatch):
    monkeypatch.setitem(sys.modules, "arviz", None)
    with pytest.raises(UnempError, match="pip install arviz"):
        unemp.to_arviz(posterior)


def test_a_notebook_shows_a_page_in_a_frame_of_its_own():
    from unemp.api import Page

    assert 'srcdoc="&lt;p id=&quot;a&quot;&gt;"' in Page('<p id="a">', {})._repr_html_()


def test_the_manuals_examples_run(capsys):
    manual = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    assert all(f"`{name}(" in manual for name in unemp.__all__)
    names = {}
    for example in re.findall("```python\n(.*?)```", manual, re.DOTALL):
        if "import arviz" in example:
            pytest.importorskip("arviz")
        exec(example, names)
    assert names["fan"].shape == (24, 8)
    assert "December 1979" in Path("brief.html").read_text(encoding="utf-8")
    assert "elpd" in capsys.readouterr().out
