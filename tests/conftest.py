"""Keeps every test offline and apart from the settings of whoever runs it."""

import os
from datetime import date
from importlib.resources import files
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import settings

from unemp.data.history import History

ROOT = Path(__file__).parent.parent
CACHE = ROOT / ".pytest_cache" / "unemp"
CACHE.mkdir(parents=True, exist_ok=True)  # Prefect makes its home, but not the folders above it

for name in [name for name in os.environ if name.startswith(("UNEMP_", "AWS_", "PREFECT_"))]:
    del os.environ[name]
os.environ.update(
    AWS_EC2_METADATA_DISABLED="true",
    UV_PYTHON_DOWNLOADS="never",
    DO_NOT_TRACK="1",
    PREFECT_SERVER_ANALYTICS_ENABLED="false",
    PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY="false",
    PREFECT_HOME=str(CACHE / "prefect"),
    MINIO_UPDATE="off",
    MINIO_CALLHOME_ENABLE="off",
    MINIO_BROWSER="off",
    UNEMP_CACHE_DIR=str(CACHE),
    # With one source's address set, the others are off; nothing listens on this one.
    UNEMP_FRED_URL="http://127.0.0.1:9",
    JAX_COMPILATION_CACHE_DIR=str(CACHE / "jax"),
    JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS="0",
)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def sample():
    """The packaged sample, read without the product's own readers."""
    table = pd.read_csv(files("unemp.data") / "sample.csv", index_col=0).astype(float)
    table.index = pd.PeriodIndex(table.index, freq="M")
    return History("UNRATE", table, date(2026, 10, 2), sources=("sample",), sample=True)


@pytest.fixture(scope="session")
def reference_data():
    """Public data that may not be redistributed, where a copy lies beside the checkout."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the reference data (../shared/data) are not beside this checkout")
    return folder
