"""An S3 server on loopback."""

import logging
import os
from contextlib import contextmanager
from unittest import mock

import httpx
from moto.server import ThreadedMotoServer


@contextmanager
def s3_server():
    """Serves the bucket "books", and points this process and its children at it. Gives their environment."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = ThreadedMotoServer(ip_address="127.0.0.1", port=0, verbose=False)
    server.start()
    endpoint = "http://{}:{}".format(*server.get_host_and_port())
    settings = {
        "AWS_ENDPOINT_URL_S3": endpoint,
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    try:
        httpx.post(f"{endpoint}/moto-api/reset", trust_env=False).raise_for_status()  # its servers share their state
        httpx.put(f"{endpoint}/books", trust_env=False).raise_for_status()
        with mock.patch.dict(os.environ, settings):
            yield dict(os.environ)
    finally:
        server.stop()
