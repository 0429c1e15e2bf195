"""The page and the mail in Chromium, on a phone and a desktop, light and dark, and images off."""

import base64
import io
from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from PIL import Image

from tests.brief.browser import chromium, opened
from tests.brief.reading import OPTIONS, message, record_from
from unemp.brief.edition import make_edition, render_files
from unemp.brief.index import render_index
from unemp.brief.options import Context
from unemp.brief.views import canvas
from unemp.data.publication import published_by

pytestmark = pytest.mark.services

DAYS = ("2026-10-02", "2008-04-04", "2020-05-08", "2024-09-30", "2025-12-16")
PHONE, DESKTOP = 375, 1200

# Of each element with text of its own: its colour, the first colour behind it, and its size.
TEXTS = """() => [...document.body.querySelectorAll('*')]
  .filter(e => e.checkVisibility() && [...e.childNodes].some(n => n.nodeType == 3 && n.data.trim()))
  .map(e => {
    const style = getComputedStyle(e), numbers = c => c.match(/[\\d.]+/g).map(Number);
    let behind = e;
    while (numbers(getComputedStyle(behind).backgroundColor)[3] === 0) behind = behind.parentNode;
    return {text: e.textContent, ink: numbers(style.color), size: parseFloat(style.fontSize),
            paper: numbers(getComputedStyle(behind).backgroundColor),
            clipped: e.scrollWidth > e.clientWidth + 1 && e.clientWidth > 0};
  })"""


def contrast(one, other):
    """WCAG's ratio between two sRGB colours."""
    channels = np.array([one[:3], other[:3]]) / 255
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    dark, light = np.sort(linear @ [0.2126, 0.7152, 0.0722])
    return (light + 0.05) / (dark + 0.05)


def faults(browser, html, width, scheme="light"):
    with opened(browser, html, width, scheme) as (page, requests):
        found = [f"asks for {url}" for url in requests]
        if page.evaluate("document.documentElement.scrollWidth") > width:
            found.append("scrolls sideways")
        for text in page.evaluate(TEXTS):
            if contrast(text["ink"], text["paper"]) < 4.5 or text["size"] < 13 or text["clipped"]:
                found.append(f"is hard to read: {text['text']}")
        for picture in page.locator("img").all():
            if not picture.get_attribute("alt"):
                found.append("lacks alt text")
    return found


def as_shown(content):
    """A mail's HTML with its attached pictures in place, as a client shows it."""
    mail = message(content)
    html = mail.get_body(("html",)).get_content()
    for part in mail.walk():
        if part["Content-ID"]:
            data = f"data:image/png;base64,{base64.b64encode(part.get_content()).decode()}"
            html = html.replace(f"cid:{part['Content-ID'][1:-1]}", data)
    return html


@pytest.fixture(scope="module")
def editions(sample):
    """The five share one track record, which begins before the recession of 2001."""
    made, record = {}, None
    with record_from("2000-01"):
        for day in DAYS:
            history = published_by(sample, date.fromisoformat(day))
            edition = make_edition(history, OPTIONS, Context(record=record, look_back="as_of"))
            made[day], record = edition.files, record or edition.record
    return made


@pytest.fixture
def browser():
    with chromium() as running:
        yield running


def test_the_checks_notice_a_bad_page(browser):
    html = """<body style="background: white"><p style="color: #999; width: 400px">Faint</p>
        <img src="http://127.0.0.1:9/chart.png">"""
    assert faults(browser, html, PHONE) == [
        "asks for http://127.0.0.1:9/chart.png",
        "scrolls sideways",
        "is hard to read: Faint",
        "lacks alt text",
    ]


@pytest.mark.parametrize("day", DAYS)
def test_page_and_mails_can_be_read_everywhere(browser, editions, day):
    files = editions[day]
    for width in (PHONE, DESKTOP):
        for scheme in ("light", "dark"):
            assert faults(browser, files["brief.html"].decode(), width, scheme) == []
        for name in ("brief.eml", "preview.eml"):
            assert faults(browser, as_shown(files[name]), width) == []


def test_the_first_screen_of_a_phone_holds_the_five_answers(browser, editions):
    for files in editions.values():
        with opened(browser, files["brief.html"].decode(), PHONE) as (page, _):
            first = page.locator("#summary")
            box, text = first.bounding_box(), first.inner_text()
            assert box["y"] + box["height"] <= 812
            for answer in ("Against our forecast", "Long-run average", " them by ", "Next report"):
                assert answer in text
            # What colour and weight show is also said in words.
            level = page.locator(".tile").last.get_attribute("class").split()[-1]
            assert f"Alert level: {level}." in text
            assert first.locator(".marked").count() == text.count("Triggered")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_chart_text_is_legible_on_a_phone(browser, editions, scheme):
    with opened(browser, editions[DAYS[0]]["brief.html"].decode(), PHONE, scheme, 3) as (page, _):
        charts = page.locator(".chart").all()
        assert len(charts) == 4
        for chart in charts:
            assert canvas.TEXT_SIZE / 72 * chart.bounding_box()["width"] / canvas.INCHES[0] >= 12
            pixels = np.array(Image.open(io.BytesIO(chart.screenshot())).convert("RGB"))
            labels = pixels[5:-5, 5 : pixels.shape[1] // 9].reshape(-1, 3)  # of the vertical axis
            by_brightness = labels[labels.sum(axis=1).argsort()]
            assert contrast(by_brightness[100], by_brightness[-100]) >= 4.5


def test_with_images_off_their_descriptions_take_their_place(browser, editions):
    files = editions[DAYS[0]]
    for html in (files["brief.html"].decode(), as_shown(files["brief.eml"])):
        broken = html.replace("data:image/png;base64,", "data:image/png;base64,AAAA")
        assert faults(browser, broken, PHONE) == []
        with opened(browser, broken, PHONE) as (page, _):
            heights = [picture.bounding_box()["height"] for picture in page.locator("img").all()]
            assert len(heights) == 4
            assert all(15 < height < 120 for height in heights)


def test_long_names_do_not_widen_a_page(browser, brief):
    name = "A_name_without_a_single_break_" * 4
    provenance = replace(brief.provenance, latest={name: brief.month}, sources=(name,))
    files = render_files(replace(brief, series=name, provenance=provenance), title=name)
    entry = {"series": name, "month": brief.month, "day": brief.as_of, "kind": "report"}
    index = render_index([entry | {"level": "calm", "headline": name, "href": "#"}], name)
    assert faults(browser, as_shown(files["brief.eml"]), PHONE) == []
    for html in (files["brief.html"], index):
        for scheme in ("light", "dark"):
            assert faults(browser, html.decode(), PHONE, scheme) == []
