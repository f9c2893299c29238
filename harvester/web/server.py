"""Listening."""

import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager

import uvicorn

from harvester.catalogue.review.accounts import has_accounts
from harvester.catalogue.store.database import Catalogue
from harvester.core.config.model import Config
from harvester.core.config.web import WebConfig
from harvester.core.errors import HarvesterError, UsageError
from harvester.web.app import create_app
from harvester.web.exposure import Exposure
from harvester.web.services import Services

_SHUTDOWN_SECONDS = 5


class WebServer:
    """Its port is open already. `run` answers until a signal comes, or `stop` is called."""

    def __init__(self, services: Services, listener: socket.socket) -> None:
        host, port = listener.getsockname()[:2]
        self.url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        self._listener = listener
        settings = uvicorn.Config(
            create_app(services),
            log_level="warning",
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        self._server = uvicorn.Server(settings)

    def run(self) -> None:
        self._server.run([self._listener])

    def stop(self) -> None:
        self._server.should_exit = True


@contextmanager
def open_server(config: Config) -> Iterator[WebServer]:
    with Catalogue.open(config.db) as catalogue:
        if Exposure(config.web).is_public and not has_accounts(catalogue):
            raise UsageError(
                "other machines could reach this server, and there are no accounts: "
                "run `harvester accounts add NAME` first"
            )
        with _listen(config.web) as listener, closing(Services(catalogue, config)) as services:
            yield WebServer(services, listener)


def _listen(config: WebConfig) -> socket.socket:
    family = socket.AF_INET6 if ":" in config.host else socket.AF_INET
    try:
        listener = socket.create_server((config.host, config.port), family=family)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise HarvesterError(f"cannot listen on {config.host}:{config.port}: {cause}") from None
    # Accepted connections inherit this. Without it, each small reply waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
