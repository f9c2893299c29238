"""An S3-compatible server on loopback."""

import logging
from contextlib import contextmanager
from typing import Any, NamedTuple

BUCKET = "harvest"


class S3(NamedTuple):
    """`environment` points a process at the server; `filesystem` is the test's own way in."""

    environment: dict[str, str]
    filesystem: Any


@contextmanager
def running_s3():
    """The server, with the empty bucket BUCKET."""
    from moto.server import ThreadedMotoServer
    from s3fs import S3FileSystem

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    server.start()
    try:
        endpoint = "http://{}:{}".format(*server.get_host_and_port())
        environment = {
            "AWS_ENDPOINT_URL": endpoint,
            "AWS_ACCESS_KEY_ID": "testing",
            "AWS_SECRET_ACCESS_KEY": "testing",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        filesystem = S3FileSystem(
            key="testing", secret="testing", endpoint_url=endpoint, use_listings_cache=False
        )
        filesystem.mkdir(BUCKET)
        yield S3(environment, filesystem)
    finally:
        server.stop()
