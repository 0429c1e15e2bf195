import pytest

from tests.end_to_end.site import Site
from tests.job.rig import ANN, BOB, OPS
from tests.servers.bls import Bls
from tests.servers.fixtures import (  # noqa: F401
    export,
    minio,
    minio_server,
    prefect,
    secure_smtp,
    webhook,
)
from tests.servers.fred import Fred


@pytest.fixture
def site(sample, minio, secure_smtp, webhook, export):  # noqa: F811
    """All that a deployment talks to but Prefect, with its settings in the environment."""
    with Fred() as fred, Bls(sample.monthly) as bls:
        site = Site(sample.monthly, minio.new_store(), fred, bls, secure_smtp, webhook)
        export(
            {
                "UNEMP_STORE": site.address,
                "UNEMP_FRED_URL": fred.url,
                "UNEMP_FRED_API_URL": fred.url,
                "UNEMP_FRED_API_KEY": "planted-fred-key",
                "UNEMP_BLS_URL": bls.url,
                "UNEMP_BLS_API_KEY": "planted-bls-key",
                "UNEMP_RECIPIENTS": f"{ANN},{BOB}",
                "UNEMP_OPERATORS": OPS,
            }
        )
        yield site
