from tests.servers.fixtures import (  # noqa: F401
    export,
    minio,
    minio_server,
    moto,
    moto_server,
    smtp,
    store_address,
    webhook,
)
