"""Reads a brief's files as a recipient's programs would."""

import email
import email.policy
from dataclasses import fields
from html.parser import HTMLParser
from unittest.mock import patch

import pandas as pd

from unemp.brief.options import Options
from unemp.settings import Settings

OPTIONS = Options(
    **{field.name: Settings.model_fields[field.name].default for field in fields(Options)}
)


def record_from(month):
    """Within it, the track record's backtest begins with `month`."""
    return patch("unemp.evaluation.contest.FIRST_ORIGIN", pd.Period(month, "M"))


class Page(HTMLParser):
    """`text` is what a reader sees, and `tags` each element's name and attributes."""

    def __init__(self, html):
        super().__init__()
        self.tags, self._pieces, self._hidden = [], [], False
        self.feed(html.decode() if isinstance(html, bytes) else html)
        self.text = " ".join(" ".join(self._pieces).split())

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))
        self._hidden = tag in ("style", "title")

    def handle_endtag(self, tag):
        self._hidden = False

    def handle_data(self, data):
        if not self._hidden:
            self._pieces.append(data)

    def all(self, name):
        return [attributes for tag, attributes in self.tags if tag == name]


def message(content):
    return email.message_from_bytes(content, policy=email.policy.default)


def mail_page(content):
    return Page(message(content).get_body(("html",)).get_content())


def mail_text(content):
    return " ".join(message(content).get_body(("plain",)).get_content().split())


def readings(files):
    """The words of the page, of the mail's HTML and of the mail's text."""
    mail = files["brief.eml"]
    return Page(files["brief.html"]).text, mail_page(mail).text, mail_text(mail)
