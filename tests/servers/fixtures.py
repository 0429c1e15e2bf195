"""The servers as fixtures. A conftest imports the ones that its folder needs."""

import pytest

from tests.servers import s3
from tests.servers.prefect import prefect_server
from tests.servers.smtp import PASSWORD, Smtp
from tests.servers.webhook import Webhook


@pytest.fixture
def export(monkeypatch):
    """Sets environment variables for the rest of the test."""

    def set_all(variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, str(value))

    return set_all


@pytest.fixture(scope="session")
def moto_server():
    with s3.moto() as server:
        yield server


@pytest.fixture
def moto(moto_server, export):
    export(moto_server.variables)
    yield moto_server
    moto_server.faults.clear()


@pytest.fixture(scope="session")
def minio_server(tmp_path_factory):
    with s3.minio(tmp_path_factory.mktemp("minio")) as server:
        yield server


@pytest.fixture
def minio(minio_server, export):
    export(minio_server.variables)
    return minio_server


@pytest.fixture
def store_address(request, tmp_path):
    """An empty store. Parametrize it indirectly with "folder", "moto" or "minio"."""
    kind = getattr(request, "param", "folder")
    return (
        str(tmp_path / "store") if kind == "folder" else request.getfixturevalue(kind).new_store()
    )


def stores(*kinds):
    """Runs a test on each kind of store. Those on MinIO count as needing services."""
    cases = [pytest.param(k, marks=[pytest.mark.services] * (k == "minio")) for k in kinds]
    return pytest.mark.parametrize("store_address", cases, indirect=True)


@pytest.fixture
def smtp(export):
    """Without TLS or login."""
    with Smtp() as server:
        export(server.variables)
        yield server


@pytest.fixture
def secure_smtp(export, tmp_path_factory):
    with Smtp("starttls", PASSWORD, tmp_path_factory.mktemp("smtp")) as server:
        export(server.variables)
        yield server


@pytest.fixture
def webhook(export):
    with Webhook() as server:
        export(server.variables)
        yield server


@pytest.fixture(scope="session")
def prefect(tmp_path_factory):
    """Not exported: pass `prefect.variables` to the commands that should use it."""
    with prefect_server(tmp_path_factory.mktemp("prefect")) as server:
        yield server
