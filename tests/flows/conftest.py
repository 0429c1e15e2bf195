from tests.servers.fixtures import export, prefect, smtp, webhook  # noqa: F401
