import pytest

from tests.job.rig import Job, save, table
from tests.servers.fixtures import (  # noqa: F401
    export,
    minio,
    minio_server,
    moto,
    moto_server,
    secure_smtp,
    smtp,
    store_address,
    webhook,
)
from tests.servers.fred import Fred


@pytest.fixture
def job(store_address, tmp_path):  # noqa: F811
    """On a file that ends in September 2026, on the day of that month's report."""
    return Job(store_address, source=[save(table())], cache_dir=tmp_path / "cache")


@pytest.fixture
def fred(job, monkeypatch):
    """Makes a stand-in for FRED the job's source, and has the job ask it for little."""
    monkeypatch.setattr("unemp.job.collect.DEFAULT_PULL", ("UNRATE", "PAYEMS"))
    with Fred(table(years=78)) as server:
        job.settings |= {"source": ["fred"], "fred_url": server.url}
        yield server
