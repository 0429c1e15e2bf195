"""The Chromium on PATH, cut off from the network."""

import shutil
from contextlib import contextmanager


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium")
    assert program, "Install Chromium, and put `chromium` on PATH."
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def opened(browser, html, width, scheme="light", scale=1):
    """The page, and the list of addresses that it asked for. None of them is contacted."""
    context = browser.new_context(
        viewport={"width": width, "height": 812},
        device_scale_factor=scale,
        color_scheme=scheme,
        offline=True,
    )
    page, requests = context.new_page(), []

    def refuse(route):
        requests.append(route.request.url)
        route.abort()

    page.route("**/*", refuse)
    page.set_content(html)
    try:
        yield page, requests
    finally:
        context.close()
