from tests.servers.fixtures import prefect  # noqa: F401
