"""The page, the mail and the files: that they agree, and that each suits its reader."""

import csv
import io
import json
import re
import subprocess
import sys
from dataclasses import replace

import openpyxl
import pytest
from PIL import Image

from tests.brief.reading import OPTIONS, Page, mail_page, mail_text, message, readings
from unemp.brief.edition import make_edition, render_files
from unemp.brief.index import render_index
from unemp.brief.options import Context
from unemp.brief.sections.change import Part
from unemp.brief.sections.next_month import MOST_ROWS
from unemp.brief.sections.release import Revision
from unemp.brief.views.images import read_logo
from unemp.data.catalogue import DEFAULT_PULL
from unemp.errors import SettingsError
from unemp.models import headline

MAIL_TAGS = "html head meta title body div table thead tbody tr th td h1 h2 p strong ul li img"
MAIL_STYLES = (
    r"(margin|padding|border)(-top|-right|-bottom|-left)?|border-collapse|(background-)?color"
    r"|font-(family|size|weight)|line-height|text-align|vertical-align|white-space|word-break"
    r"|(max-)?width|height|display|mso-hide"
)


def rows_of(files):
    return list(csv.DictReader(io.StringIO(files["forecast.csv"].decode(), newline="")))


def workbook_of(files):
    return openpyxl.load_workbook(io.BytesIO(files["forecast.xlsx"]))


def test_the_json_has_the_keys_that_programs_read(files):
    told = json.loads(files["brief.json"])
    assert (told["schema"], told["series"], told["month"]) == (1, "UNRATE", "2026-09")
    assert (told["rate"], told["stale"], told["failures"]) == (4.2, False, [])
    assert told["sahm"] == {"value": 0, "triggered": False}
    assert 0 < told["recession"]["probability"] < 1
    assert told["alert"]["level"] in ("calm", "watch", "warning")
    assert all(0 < told["long_run"][name]["p_reach"] < 1 for name in ("linear", "tanh", "logit"))
    far = told["long_range"]
    for fan, length, last in [
        (told["forecast"], 24, "2028-09"),
        (far["monthly_fan"], 12, "2027-09"),
        (far["annual_fan"], 15, "2041-09"),
    ]:
        assert (len(fan), fan[-1]["month"]) == (length, last)
        assert all(0 < x["q025"] < x["q05"] < x["q50"] < x["q95"] < x["q975"] for x in fan)
    assert 0 < far["highest"]["q05"] < far["highest"]["q50"] < far["highest"]["q95"]


def test_page_and_mail_print_the_figures_of_the_json(files):
    told = json.loads(files["brief.json"])
    year, payrolls = told["forecast"][11], told["payrolls"]
    fiscal = next(x for x in told["planning"] if x["period"] == "FY2027")
    likeliest = max(told["next_month"]["outcomes"], key=lambda outcome: outcome["chance"])
    figures = [
        f"{told['rate']}% unemployment rate",
        f"{told['recession']['probability']:.0%} chance of being in recession",
        f"{told['odds']['previous']:.0%} on August's data.",
        f"Yield curve {told['rules']['yield_curve']['value']:.2f}",
        f"{year['q50']:.1f}% in September 2027, with a 90% range of {year['q05']:.1f}% to ",
        "Fiscal 2027 {low:.1f}% {base:.1f}% {high:.1f}%".format_map(fiscal),
        "{low}% {chance:.0%} {odds:.0%}".format_map(likeliest),
        f"{abs(payrolls['forecast'])},000 jobs",
        f"This brief {told['track_record']['brier']['headline']:.3f}",
        *(f"({name}) {value['p_reach']:.0%}" for name, value in told["long_run"].items()),
    ]
    for text in readings(files):
        assert [figure for figure in figures if figure not in text] == []
        assert not re.search(r"(?<![\d.])(0|100)%|[-\N{MINUS SIGN}]\d+\.\d%|\bnan\b|None", text)
    assert message(files["brief.eml"])["Subject"] == told["subject"]


def test_csv_and_workbook_hold_the_figures_of_the_json(files):
    told, book = json.loads(files["brief.json"]), workbook_of(files)
    cases = ("low", "base", "high", "mean")
    planned = {x["period"]: tuple(x[case] for case in cases) for x in told["planning"]}
    assert {x["period"]: tuple(float(x[case]) for case in cases) for x in rows_of(files)} == planned
    cells = [row for sheet in book.worksheets[1:] for row in list(sheet.values)[1:]]
    assert {row[0]: row[5:9] for row in cells} == planned
    for x in told["forecast"]:
        assert planned[x["month"]] == (x["q05"], x["q50"], x["q95"], x["mean"])
    assert len(planned) == 24 + 8 + 2 + 2
    summary = dict(book["Summary"].values)
    assert summary["Chance of recession in 12 months"] == told["recession"]["probability"]
    (attached,) = message(files["brief.eml"]).iter_attachments()
    assert attached.get_payload(decode=True) == files["forecast.csv"]


def test_the_same_brief_gives_the_same_bytes(brief, files):
    assert render_files(brief) == files


def test_the_page_needs_no_other_file(files):
    page = Page(files["brief.html"])
    links = [x[key] for _, x in page.tags for key in ("src", "href") if key in x]
    assert len(page.all("img")) == 4
    assert all(link.startswith("data:") for link in links)
    assert not page.all("script")
    assert b"url(" not in files["brief.html"]


def test_each_picture_in_the_mail_is_one_inline_png_with_alt_text(files):
    mail, shown = message(files["brief.eml"]), mail_page(files["brief.eml"]).all("img")
    inline = [part for part in mail.walk() if part["Content-ID"]]
    assert len(shown) == 4
    assert sorted(x["src"] for x in shown) == sorted(f"cid:{x['Content-ID'][1:-1]}" for x in inline)
    assert all(len(picture["alt"]) > 30 for picture in shown)
    for part in inline:
        assert part.get_content_disposition() == "inline"
        assert Image.open(io.BytesIO(part.get_content())).format == "PNG"
    assert not any(mail[name] for name in ("From", "To", "Date", "Message-ID"))


def test_the_longest_mail_is_small_and_keeps_to_what_mail_clients_render(brief):
    warning = (
        "A sentence as long as any that a source adds about what it replaced or left out. " * 2
    )
    longest = replace(
        brief,
        stale=True,
        look_back="as_of",
        release=replace(
            brief.release, revisions=(Revision("2026-01", 4, 5),) * 60, unfamiliar=True
        ),
        change=replace(brief.change, parts=(Part("PAYEMS", 0.1, 10), Part("ICSA", -0.1, -10)) * 5),
        next_month=replace(brief.next_month, outcomes=brief.next_month.outcomes[:1] * MOST_ROWS),
        provenance=replace(
            brief.provenance,
            missing=headline.INPUTS,
            unavailable=DEFAULT_PULL,
            notes=(warning,) * len(DEFAULT_PULL),
            notices=(warning,) * 4,
        ),
        failures={f"part {number}": "" for number in range(11)},
    )
    content = render_files(longest, "A title " * 20)["brief.eml"]
    assert len(message(content).get_body(("html",)).as_bytes()) < 90_000
    page = mail_page(content)
    assert page.text.startswith("The chance of being in recession")
    assert "Unemployment rose to 4.2%" in page.text[:700]
    assert {tag for tag, _ in page.tags} <= set(MAIL_TAGS.split())
    styles = [x.strip() for _, given in page.tags for x in given.get("style", "").split(";") if x]
    assert len(styles) > 500
    for name, value in (style.split(":", 1) for style in styles):
        assert re.fullmatch(MAIL_STYLES, name)
        assert not re.search(r"var\(|calc\(|url\(|flex|grid|rem\b", value)


def test_the_text_part_stands_alone(files):
    text = message(files["brief.eml"]).get_body(("plain",)).get_content()
    assert max(map(len, text.splitlines())) <= 72
    assert json.loads(files["brief.json"])["headline"] in mail_text(files["brief.eml"])[:300]
    assert not re.search(r"<\w|&\w+;|&#|\bchart\b|\bband\b", text, re.IGNORECASE)


def test_the_preview_has_the_odds_of_each_print_the_trigger_and_payrolls(brief, files):
    subject = message(files["preview.eml"])["Subject"]
    expected = f"Unemployment is expected at {brief.forecast[0].q50:.1f}% in October"
    assert subject == f"[Sample data] Preview: {expected}"
    for text in (mail_text(files["preview.eml"]), mail_page(files["preview.eml"]).text):
        assert all(f"{x.chance:.0%} {x.odds:.0%}" in text for x in brief.next_month.outcomes)
        assert "A rate of 5.6% or more would trigger the Sahm rule" in text
        assert f"{abs(brief.payrolls.q95)},000" in text


@pytest.mark.parametrize(
    "name", ['=1+1 <b>&"{{ 7*7 }}"\r\nBcc: x@example.org', "{=1+1}", "Zürich =?utf-8?q?x?= rate"]
)
def test_a_users_text_stays_text(brief, name):
    provenance = replace(brief.provenance, latest={name: brief.month}, notes=(name,))
    files = render_files(replace(brief, series=name, provenance=provenance), title=name)
    on_one_line, mail = " ".join(name.split()), message(files["brief.eml"])
    assert all(text.count(on_one_line) >= 3 for text in readings(files))
    assert not Page(files["brief.html"]).all("b") + mail_page(files["brief.eml"]).all("b")
    assert on_one_line.replace("=?", "= ?") in mail["Subject"]
    assert mail["Bcc"] is None
    assert {row["series"] for row in rows_of(files)} == {f"'{name}" if name[0] == "=" else name}
    cells = [cell for sheet in workbook_of(files) for row in sheet for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f"]
    assert json.loads(files["brief.json"])["series"] == name


def test_title_logo_and_templates_can_be_overridden(brief, tmp_path):
    Image.new("RGB", (400, 100), "navy").save(tmp_path / "logo.jpg")
    (tmp_path / "theme.css").write_text(
        '{% include "default/theme.css" %}:root { --accent: #006644; }'
    )
    (tmp_path / "brief.html.j2").write_text(
        '{% extends "default/brief.html.j2" %}{% block footer %}Rate {{ brief.rate }}{% endblock %}'
    )
    files = render_files(brief, "Budget office note", read_logo(tmp_path / "logo.jpg"), tmp_path)
    page, mail = Page(files["brief.html"]), mail_page(files["brief.eml"])
    assert all("Budget office note" in text for text in readings(files))
    assert "Rate 4.2" in page.text
    assert page.all("img")[0]["src"].startswith("data:image/jpeg")
    assert (mail.all("img")[0]["width"], mail.all("img")[0]["height"]) == ("128", "32")
    assert "image/jpeg" in [x.get_content_type() for x in message(files["preview.eml"]).walk()]
    assert any("#006644" in given.get("style", "") for _, given in mail.tags)


@pytest.mark.parametrize(
    ("setting", "content", "cause"),
    [
        ("logo", None, "No such file"),
        ("logo", b"<svg/>", "PNG, JPEG or GIF"),
        pytest.param("logo", bytes(1_000_001), "too large", id="large"),
        ("templates", None, "no folder of templates"),
    ],
)
def test_a_bad_logo_or_folder_is_refused(history, tmp_path, setting, content, cause):
    if content:
        (tmp_path / "given").write_bytes(content)
    with pytest.raises(SettingsError, match=cause):
        make_edition(history, replace(OPTIONS, **{setting: tmp_path / "given"}), Context())


@pytest.mark.parametrize(
    ("source", "cause"),
    [("\n{% if %}", "index.html.j2, line 2"), ("{{ nil }}", "'nil'"), ("{{ 1 + title }}", "int")],
)
def test_a_broken_template_is_named(tmp_path, source, cause):
    (tmp_path / "index.html.j2").write_text(source)
    with pytest.raises(SettingsError, match=cause):
        render_index([], None, tmp_path)


def test_the_index_lists_past_briefs_by_series():
    entry = {"month": "2026-09", "day": "2026-10-02", "kind": "report", "level": None}
    entries = [
        entry | {"series": "UNRATE", "headline": "It rose.", "href": "a/b%20c/brief.html"},
        entry | {"series": "<i>", "headline": "<i> fell.", "href": 'x"y', "level": "watch"},
    ]
    page = Page(render_index(entries, "Our <briefs>"))
    assert [link["href"] for link in page.all("a")] == ["a/b%20c/brief.html", 'x"y']
    assert page.text.startswith("Our <briefs> US labour market brief September 2026 It rose.")
    assert page.text.endswith("<i> fell. Monthly brief of 2 October 2026; alert level watch")
    assert "No brief" in Page(render_index([])).text


def test_the_index_loads_nothing_heavy():
    code = "import sys, unemp.brief.index; print({'jax', 'matplotlib', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
