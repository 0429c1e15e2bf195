"""An operator's installation, as the tests see it from outside."""

import json
from dataclasses import dataclass

import pandas as pd

from tests.commands import unemp
from tests.job.rig import ANN, BOB, OPS
from tests.servers.bls import Bls
from tests.servers.fred import Fred
from tests.servers.smtp import Smtp
from tests.servers.webhook import Webhook
from unemp.delivery.archive import Archive
from unemp.delivery.stores import open_store

CHECK, FIT = "unemp-brief/check", "unemp-fit/gpu"


@dataclass
class Site:
    data: pd.DataFrame
    address: str
    fred: Fred
    bls: Bls
    smtp: Smtp
    webhook: Webhook

    def release(self, month):
        self.fred.monthly = self.bls.monthly = self.data.loc[:month]

    @property
    def archive(self):
        return Archive(open_store(self.address), "UNRATE")

    def stored(self):
        store = open_store(self.address)
        folders = "briefs", "mail", "state", "claims", "work"
        keys = ["index.html", *(key for folder in folders for key in store.keys(folder))]
        return {key: store.read(key).content for key in keys}

    def briefed(self):
        """The month of each stored run. Every reader must have had each once, and no more."""
        briefs = [json.loads(v) for k, v in self.stored().items() if k.endswith("/brief.json")]
        assert [brief["failures"] for brief in briefs] == [[]] * len(briefs)
        for reader in (ANN, BOB):
            assert self.smtp.subjects(reader) == [brief["subject"] for brief in briefs]
        return [brief["month"] for brief in briefs]

    def notices(self):
        return [" ".join(message.get_content().split()) for message in self.smtp.to(OPS)]


def deploy(prefect, *flags):
    result = unemp("deploy", *flags, **prefect.variables)
    assert result.returncode == 0, result.stderr


def check(prefect, ends="COMPLETED"):
    state = prefect.finish(prefect.start(CHECK))
    assert state["type"] == ends, state["message"]
    return state["message"]


def diagnosis(prefect):
    """What `unemp doctor` finds amiss."""
    report = json.loads(unemp("doctor", "--json", **prefect.variables).stdout)
    return {one["name"]: one["text"] for one in report["checks"] if one["status"] != "ok"}
