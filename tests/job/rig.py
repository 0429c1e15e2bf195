"""The job with a stand-in for the models, so that its policy and delivery are quick to test."""

import json
from dataclasses import dataclass, field
from datetime import date
from email.message import EmailMessage
from pathlib import Path

import numpy as np
import pandas as pd

from unemp.brief.options import Edition
from unemp.delivery.archive import Archive
from unemp.delivery.stores import open_store
from unemp.job import steps
from unemp.job.analyse import Analysis
from unemp.job.order import Order
from unemp.settings import load_settings

ANN, BOB, CAT, OPS = (f"planted-{name}@example.org" for name in ("ann", "bob", "cat", "ops"))


def table(last="2026-09", rate=4.2, years=8):
    """Generated data that end in `last` with `rate`."""
    months = pd.period_range(f"{2026 - years}-01", last, freq="M")
    count = np.arange(len(months))
    data = pd.DataFrame({"UNRATE": 4 + count % 7 / 10, "PAYEMS": 150_000.0 + count}, months)
    data.loc[last, "UNRATE"] = rate
    return data


def save(data, path="data.csv"):
    data.set_axis(data.index.strftime("%Y-%m-01")).to_csv(path, index_label="observation_date")
    return str(Path(path).resolve())


@dataclass
class Analyst:
    """Makes a tiny edition whose subject is the month, the rate and the level."""

    level: str | None = "calm"
    surprise: bool = False
    failures: tuple[str, ...] = ()
    calls: list = field(default_factory=list)

    def __call__(self, inputs, settings):
        self.calls.append(inputs)
        history = inputs.history
        month, rate = str(history.origin), float(history.rate.iloc[-1])
        subject = f"{month} {rate} {self.level}" + " stale" * history.stale
        brief = {
            "schema": 1,
            "month": month,
            "rate": rate,
            "subject": subject,
            "headline": f"The rate was {rate}%.",
            "stale": history.stale,
            "odds": {"probability": 0.1},
            "alert": {"level": self.level, "surprise": self.surprise},
            "failures": self.failures,
        }
        files = {
            "brief.json": json.dumps(brief).encode(),
            "brief.html": f"<p>{subject}</p>".encode(),
            "brief.eml": message(subject),
            "preview.eml": message(f"preview after {subject}"),
            "forecast.csv": b"month,mean\r\n",
        }
        edition = Edition(files, f"record to {month}".encode(), {"fit": {"ess": 9}}, {"fit": 1.0})
        return Analysis(edition, "cpu", {"unemp": "test"})


def message(subject):
    mail = EmailMessage()
    mail["Subject"] = subject
    mail.set_content("text")
    mail.add_alternative("<p>html</p>", "html")
    return mail.as_bytes()


class Job:
    """Runs on one store, with `settings` kept from run to run."""

    def __init__(self, store, **settings):
        self.analyst = Analyst()
        self.settings = {"store": store, "today": date(2026, 10, 2), **settings}

    def __call__(self, **flags):
        names = ("through", "as_of", "what_if", "dry_run", "to")
        asked = {name: flags.pop(name) for name in names if name in flags}
        return steps.run(Order(load_settings(**self.settings | flags), **asked), self.analyst)

    def on(self, day, data=None, **flags):
        """Run on `day`, having first put `data` in the source file."""
        self.settings["today"] = date.fromisoformat(day)
        if data is not None:
            self.settings["source"] = [save(data)]
        return self(**flags)

    @property
    def archive(self):
        return Archive(open_store(self.settings["store"]), "UNRATE")

    @property
    def context(self):
        return self.analyst.calls[-1].context


def contents(folder):
    """Every file and folder below `folder`, or None if it is absent."""
    root = Path(folder)
    found = {p.relative_to(root).as_posix(): p.is_dir() or p.read_bytes() for p in root.rglob("*")}
    return found if root.exists() else None
