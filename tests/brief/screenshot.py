"""Remakes docs/images/brief.png: `python -m tests.brief.screenshot`. It needs Chromium."""

import io
import json
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from tests.brief.browser import chromium, opened
from tests.commands import unemp

TARGET = Path(__file__).parents[2] / "docs" / "images" / "brief.png"
WIDTH, HEIGHT, GAP, SCALE = 375, 700, 14, 1.5
SCREENS = ("header", "#fan h2", "#record h2")


def sample_page():
    with TemporaryDirectory() as store:
        arguments = ("run", "--source", "sample", "--store", store, "--json")
        result = unemp(*arguments, UNEMP_TODAY="2026-10-02")
        assert result.returncode == 0, result.stderr
        return Path(json.loads(result.stdout)["files"]["html"]).read_text(encoding="utf-8")


def main():
    size = (len(SCREENS) * (WIDTH + GAP) + GAP, HEIGHT + 2 * GAP)
    sheet = Image.new("RGB", [round(SCALE * side) for side in size], "#d9dde3")
    html = sample_page()
    with chromium() as browser, opened(browser, html, WIDTH, scale=SCALE) as (page, _):
        for place, selector in enumerate(SCREENS):
            top = page.locator(selector).bounding_box()["y"] + 2
            clip = {"x": 0, "y": top, "width": WIDTH, "height": HEIGHT}
            screen = Image.open(io.BytesIO(page.screenshot(clip=clip, full_page=True)))
            sheet.paste(screen, (round(SCALE * (GAP + place * (WIDTH + GAP))), round(SCALE * GAP)))
    sheet.quantize(128, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
        TARGET, optimize=True
    )


if __name__ == "__main__":
    main()
