import csv
import json
import shutil
from html.parser import HTMLParser
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from tests.histories import generated_rate
from tests.panel.panels import members_of, saved, table_of, troubled
from tests.servers.fred import Fred
from unemp.cli import app
from unemp.data.catalogue import STATES
from unemp.errors import DataError, SettingsError
from unemp.job.panel import collect_panel
from unemp.panel import views
from unemp.panel.outlook import Row, forecast_all
from unemp.panel.page import as_page
from unemp.settings import load_settings

PAGE, TABLE = Path("unemp-panel/outlook.html"), Path("unemp-panel/outlook.csv")


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


class Parsed(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.texts, self.tiles = [], [], {}
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        if tag == "li" and "style" in (found := dict(attributes)):
            self.tiles[found["style"]] = found["aria-label"]

    def handle_data(self, text):
        self.texts.append(text)


def state_page():
    rows = [
        Row(name, "2019-12", 3 + n / 5, n / 51, n / 50 - 0.1, n >= 30, 4.0, 3.0, 5.0)
        for n, name in enumerate(STATES)
    ]
    rows[0] = Row("ALUR", reason="It is short.")
    return as_page(rows, members_of(table_of("a")).data)


def test_json_csv_and_page_hold_every_column():
    table = troubled().drop(columns=["seasonal", "empty"])
    rows = json.loads(run("panel", "--source", saved(table, "areas.csv"), "--json"))
    assert [row["series"] for row in rows] == list(table)
    failed = [row["series"] for row in rows if row["p_rise"] is None and row["reason"]]
    assert failed == ["short", "huge", "constant"]
    written = pd.read_csv(TABLE)
    columns = ["series", "rate", "p_rise"]
    pd.testing.assert_frame_equal(written[columns], pd.DataFrame(rows)[columns])
    page = Parsed(PAGE.read_text(encoding="utf-8"))
    assert set(table) <= set(page.texts)
    assert "from Oct 2018" in page.texts
    assert not page.tiles


def test_through_hides_later_months_and_series_chooses():
    table = table_of("abc")
    options = ["--series", "C", "--series", "a", "--json"]
    cut = run("panel", "--source", saved(table.loc[:"2015-06"], "cut.csv"), *options)
    assert (
        run("panel", "--source", saved(table, "all.csv"), "--through", "2015-06", *options) == cut
    )
    assert [row["series"] for row in json.loads(cut)] == ["c", "a"]


def test_the_states_come_from_fred_and_one_failed_download_sinks_no_other(sample):
    months = sample.monthly.loc["1976":].index
    rates = {name: generated_rate(len(months), seed=n).round(1) for n, name in enumerate(STATES)}
    with Fred(sample.monthly.join(pd.DataFrame(rates, months))) as fred:
        fred.fail(404, series="TXUR")
        members = collect_panel(load_settings(fred_url=fred.url, today=sample.as_of))
    assert members.names == tuple(STATES)
    assert members.history("CAUR").has("PAYEMS")
    with pytest.raises(DataError, match="TXUR"):
        members.history("TXUR")


def test_beside_a_file_the_sample_gives_only_leading_indicators():
    file = saved(table_of("ab").assign(GS10=4.0), "areas.csv")
    members = collect_panel(load_settings(source=["sample", file], series="UNRATE"))
    assert members.names == ("a", "b", "GS10")
    assert members.history("a").has("ICSA")
    with pytest.raises(DataError, match="not an unemployment rate"):
        members.history("GS10")


def test_names_stay_text():
    names = ["<script>alert(1)</script>", '=HYPERLINK("x")', "@a, b", "<b>short</b>"]
    table = table_of(names)
    table.iloc[:-5, -1] = float("nan")
    members = members_of(table)
    rows = forecast_all(members)
    page = Parsed(as_page(rows, members.data))
    assert set(names) <= set(page.texts)
    assert page.tags.count("script") == 1
    cells = [row[0] for row in csv.reader(views.as_csv(rows).splitlines()[1:])]
    assert cells == [names[0], f"'{names[1]}", f"'{names[2]}", names[3]]


def test_the_map_has_a_place_and_words_for_every_state():
    page = Parsed(state_page())
    assert len(page.tiles) == len(set(page.tiles.values())) == len(STATES)
    assert "Alabama: no current forecast" in page.tiles.values()
    assert "Wyoming: 98% chance of a rise, deteriorating" in page.tiles.values()
    assert "21 of 50 states (42%) were deteriorating in December 2019" in page.texts


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--from", "2010-01"], "belong to --backtest"),
        (["--output", "."], "would change a source"),
        (["--output", "outlook.csv/x"], "cannot be written"),
        (["--through", "1990-01"], "no monthly value"),
        (["--through", "2001-01", "--output", "x"], "No series could be forecast.*too short"),
        (["--series", "z"], "no series z"),
        (["--backtest", "--from", "2030-01"], "no month of a to forecast from"),
    ],
)
def test_refusals_lose_nothing(arguments, cause):
    file = Path(saved(table_of("ab"), "outlook.csv"))
    before = file.read_bytes()
    with pytest.raises((DataError, SettingsError), match=cause):
        run("panel", "--source", file, *arguments)
    assert file.read_bytes() == before


def test_the_pooled_record_is_the_mean_of_each_series_own():
    file = saved(troubled()[["sound", "gappy", "constant", "seasonal"]], "areas.csv")
    period = ["--source", file, "--from", "2018-06", "--to", "2019-02", "--json"]
    pooled = json.loads(run("panel", "--backtest", *period))
    cards = [json.loads(run("backtest", "--series", name, *period)) for name in ("sound", "gappy")]
    assert (pooled["series"], list(pooled["failed"])) == (2, ["constant", "seasonal"])

    def mean(parts, value):
        return sum(value(x) * x["cases"] for x in parts) / sum(x["cases"] for x in parts)

    for ahead, found in pooled["crps"].items():
        own, naive = ([x["accuracy"][name][ahead] for x in cards] for name in ("headline", "ar1"))
        model, rival = (mean(parts, lambda x: x["crps"]["value"]) for parts in (own, naive))
        assert (found["model"], found["rival"]) == pytest.approx((model, rival))
        assert found["gain"]["value"] == pytest.approx(1 - model / rival)
        assert found["coverage"] == pytest.approx(mean(own, lambda x: x["coverage"]))
    assert list(pooled["crps"]) == ["1", "3", "6", "12"]
    for role, name in (("model", "headline"), ("rival", "base_rate")):
        expected = mean(cards, lambda card, name=name: card["brier"][name]["value"])
        assert pooled["brier"][role] == pytest.approx(expected)


@pytest.mark.services
def test_the_page_sorts_and_fits_a_phone():
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 375, "height": 700})
        requests = []
        page.on("request", requests.append)
        page.set_content(state_page())

        def first_after(heading):
            page.get_by_role("button", name=heading).click()
            return page.locator("tbody th").first.inner_text()

        assert [first_after("State"), first_after("State")] == ["Alaska", "Wyoming"]
        assert [first_after("Latest rate"), first_after("Latest rate")] == ["Wyoming", "Alaska"]
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        assert page.locator(".scroll").evaluate("box => box.scrollWidth <= box.clientWidth")
        assert requests == []
