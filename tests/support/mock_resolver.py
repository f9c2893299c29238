"""The `harvester` command with a resolver that knows only *.test, and sends that to loopback.

Run it as `python -m tests.support.mock_resolver crawl uni.test:PORT`. No name is looked up.
"""

import socket

from harvester.cli import main

LOOPBACK = "127.0.0.1"


def resolve(host, port, *_, **__):
    if host != LOOPBACK and not host.endswith(".test"):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
    return [(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP, "", (LOOPBACK, port))]


if __name__ == "__main__":
    socket.getaddrinfo = resolve
    main()
