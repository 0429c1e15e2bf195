"""S3 servers on loopback: moto with faults on demand, and a real MinIO."""

import logging
import shutil
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Lock, Thread
from uuid import uuid4

import pytest

from tests.servers.processes import answers, free_port, running, wait_for

KEY, SECRET = "testkey", "planted-s3-secret"


@dataclass
class S3:
    url: str
    # Of moto alone: "full", "no-checksums", "ignores-conditions", "loses-one-reply"
    faults: set = field(default_factory=set)

    @property
    def variables(self):
        return {
            "AWS_ENDPOINT_URL": self.url,
            "AWS_ACCESS_KEY_ID": KEY,
            "AWS_SECRET_ACCESS_KEY": SECRET,
            "AWS_DEFAULT_REGION": "us-east-1",
        }

    def new_store(self):
        """The address of an empty store in a new bucket."""
        import boto3

        bucket = f"test-{uuid4().hex[:12]}"
        boto3.client(
            "s3",
            "us-east-1",
            endpoint_url=self.url,
            aws_access_key_id=KEY,
            aws_secret_access_key=SECRET,
        ).create_bucket(Bucket=bucket)
        return f"s3://{bucket}/some/prefix"


@contextmanager
def moto():
    from moto.server import create_backend_app
    from werkzeug.serving import make_server
    from werkzeug.wrappers import Request, Response

    backend, one_at_a_time = create_backend_app("s3"), Lock()

    def error(status, code):
        return Response(f"<Error><Code>{code}</Code></Error>", status)

    @Request.application
    def faulty(request):
        writing, headers = request.method == "PUT", str(request.headers).lower()
        if "full" in s3.faults and writing:
            return error(507, "XMinioStorageFull")
        new_style = "x-amz-checksum" in headers or "x-amz-sdk-checksum" in headers
        if "no-checksums" in s3.faults and (new_style or "aws-chunked" in headers):
            return error(400, "InvalidArgument")
        if "ignores-conditions" in s3.faults:
            request.environ.pop("HTTP_IF_MATCH", None)
            request.environ.pop("HTTP_IF_NONE_MATCH", None)
        with one_at_a_time:
            response = Response.from_app(backend, request.environ, buffered=True)
        if "loses-one-reply" in s3.faults and writing:
            s3.faults.discard("loses-one-reply")
            return error(500, "InternalError")
        return response

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = make_server("127.0.0.1", 0, faulty, threaded=True)
    s3 = S3(f"http://127.0.0.1:{server.port}")
    Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield s3
    finally:
        server.shutdown()


@contextmanager
def minio(folder):
    if not shutil.which("minio"):
        pytest.fail("minio is not on the PATH; conda-forge has it as minio-server")
    address = f"127.0.0.1:{free_port()}"
    command = ["minio", "server", folder / "data", "--address", address, "--quiet"]
    login = {"MINIO_ROOT_USER": KEY, "MINIO_ROOT_PASSWORD": SECRET}
    with running(command, folder / "minio.log", login):
        wait_for(lambda: answers(f"http://{address}/minio/health/cluster"), "MinIO")
        yield S3(f"http://{address}")
