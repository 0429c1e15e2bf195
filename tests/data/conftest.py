from datetime import date

import pytest

from tests.servers.bls import Bls
from tests.servers.fred import Fred
from unemp.settings import load_settings


@pytest.fixture
def fred(sample):
    with Fred(sample.monthly) as server:
        yield server


@pytest.fixture
def bls(sample):
    with Bls(sample.monthly) as server:
        yield server


@pytest.fixture
def online(fred, tmp_path):
    """Makes settings that reach the stand-in for FRED, on the day of the sample's last report."""

    def make(**flags):
        usual = {"fred_url": fred.url, "today": date(2026, 10, 2), "cache_dir": tmp_path / "cache"}
        return load_settings(**usual | flags)

    return make


@pytest.fixture
def no_backoff(monkeypatch):
    monkeypatch.setattr("urllib3.util.Retry.get_backoff_time", lambda _: 0)
