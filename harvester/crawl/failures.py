"""Why a fetch gave no response, in words for the summary."""

import errno
import os
import socket
import ssl

import aiohttp

from harvester.core.captures import Failure
from harvester.crawl.guard import PrivateAddressError


class FetchError(Exception):
    """`status` is a word to count by. A `passing` error may be gone at the next attempt."""

    def __init__(self, status: str, reason: str, passing: bool = False) -> None:
        super().__init__(reason)
        self.status = status
        self.reason = reason
        self.passing = passing

    def at(self, source: str) -> Failure:
        return Failure(source, self.status, self.reason)


def too_large(max_bytes: int) -> FetchError:
    return FetchError("too-large", f"larger than {max_bytes / 1e6:g} MB")


def explain(error: aiohttp.ClientError | OSError) -> FetchError:
    match error:
        case aiohttp.ClientConnectorCertificateError(certificate_error=cause):
            detail = getattr(cause, "verify_message", None) or cause
            return FetchError("certificate", f"its certificate is not valid: {detail}")
        case aiohttp.ClientConnectorDNSError(os_error=cause):
            passing = cause.errno != socket.EAI_NONAME
            return FetchError("unreachable", "the host name cannot be resolved", passing)
        case aiohttp.ClientConnectorError(os_error=cause):
            return explain(cause)
        case PrivateAddressError():
            return FetchError("private-address", str(error))
        case ssl.SSLError():
            return FetchError("unreachable", f"no secure connection: {error.reason}")
        case TimeoutError():
            return FetchError("timeout", "the server did not answer in time", passing=True)
        case aiohttp.InvalidURL():
            return FetchError("unreachable", "not a valid address")
        case OSError(errno=int(number)) if number in errno.errorcode:
            return FetchError("unreachable", os.strerror(number).lower(), passing=True)
        case OSError():
            return FetchError("unreachable", "no connection could be made", passing=True)
    return FetchError("broken", "the answer broke off or was not HTTP", passing=True)
