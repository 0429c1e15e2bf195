"""Briefs that several tests share. Their track record begins in 2019, which keeps it quick."""

import json
from dataclasses import replace

import pytest

from tests.brief.reading import OPTIONS, record_from
from unemp.brief.edition import render_files
from unemp.brief.gather import gather
from unemp.brief.options import Context
from unemp.brief.steps import Steps


@pytest.fixture(scope="session")
def history(sample):
    return replace(sample, monthly=sample.monthly.loc["1990":])


@pytest.fixture(scope="session")
def gathered(history):
    with record_from("2019-01"):
        return gather(history, OPTIONS, Context(), Steps())


@pytest.fixture(scope="session")
def brief(gathered):
    return gathered.brief


@pytest.fixture(scope="session")
def files(brief):
    return render_files(brief)


@pytest.fixture(scope="session")
def mailed(history, gathered, files):
    """What the next run knows once `brief` has been sent."""
    return Context(json.loads(files["brief.json"]), history, "calm", gathered.record)
