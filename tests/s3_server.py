"""S3 servers on loopback: moto, which can be told to fail requests, and MinIO, which is a real one."""

import logging
import os
import shutil
import socket
import subprocess
import threading
from contextlib import contextmanager, suppress
from unittest import mock

import httpx
import pytest

from held_build import wait_until

KEYS = {"AWS_ACCESS_KEY_ID": "tester", "AWS_SECRET_ACCESS_KEY": "not-a-secret"}


def _pointed_at(endpoint):
    """No look-up of keys or region may leave this machine, or find the user's own."""
    settings = {
        "AWS_ENDPOINT_URL_S3": endpoint,
        "AWS_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "AWS_CONFIG_FILE": os.devnull,
    }
    others = {name: value for name, value in os.environ.items() if not name.startswith("AWS_")}
    return mock.patch.dict(os.environ, others | settings | KEYS, clear=True)


@contextmanager
def s3_server(refuses=lambda request: False):
    """Serves the bucket "books", and points this process and its children at it. Gives their environment.

    A request for which `refuses(request)` holds gets a 503.
    """
    from moto.server import DomainDispatcherApplication, create_backend_app
    from werkzeug import Request, Response
    from werkzeug.serving import make_server

    moto = DomainDispatcherApplication(create_backend_app)

    def serve(environment, start):
        request = Request(environment)
        if not refuses(request):
            return moto(environment, start)
        request.get_data()
        return Response(status=503)(environment, start)

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = make_server("127.0.0.1", 0, serve, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    endpoint = f"http://127.0.0.1:{server.port}"
    try:
        httpx.post(f"{endpoint}/moto-api/reset", trust_env=False, timeout=60).raise_for_status()  # Its state is global.
        httpx.put(f"{endpoint}/books", trust_env=False, timeout=60).raise_for_status()
        with _pointed_at(endpoint):
            yield dict(os.environ)
    finally:
        server.shutdown()


class Minio:
    """It can be killed, and started again with the same files."""

    def __init__(self, folder):
        (folder / "data/books").mkdir(parents=True)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.address = f"127.0.0.1:{free.getsockname()[1]}"
        self._folder = folder

    def start(self):
        settings = {
            "HOME": str(self._folder),
            "MINIO_ROOT_USER": KEYS["AWS_ACCESS_KEY_ID"],
            "MINIO_ROOT_PASSWORD": KEYS["AWS_SECRET_ACCESS_KEY"],
            "MINIO_UPDATE": "off",
            "MINIO_CALLHOME_ENABLE": "off",
            "MINIO_BROWSER": "off",
        }
        command = [shutil.which("minio"), "server", "--quiet", "--address", self.address, self._folder / "data"]
        self._process = subprocess.Popen(command, env=settings, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        wait_until(self._is_ready)

    def kill(self):
        self._process.kill()
        self._process.wait()

    def _is_ready(self):
        assert self._process.poll() is None, "MinIO did not start"
        with suppress(httpx.TransportError):
            return httpx.get(f"http://{self.address}/minio/health/cluster", trust_env=False).is_success


@contextmanager
def minio_server(folder):
    """Like `s3_server`, but gives the server."""
    if not shutil.which("minio"):
        pytest.skip("needs MinIO on the path: conda-forge has it as minio-server")
    server = Minio(folder)
    try:
        server.start()
        with _pointed_at(f"http://{server.address}"):
            yield server
    finally:
        server.kill()
