"""What must be settled about a cluster's address before Ray is imported."""

import os
import socket
from urllib.parse import urlsplit

from polarqa.errors import PolarqaError

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_PATIENCE_SECONDS = 5


def prepare_for(address: str) -> None:
    """Ray would retry a wrong address for many minutes, and swap a loopback one for the machine's outer address."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    if address in ("auto", "local"):
        return
    try:
        parts = urlsplit(f"//{address}")
        socket.create_connection((parts.hostname, parts.port or 0), _PATIENCE_SECONDS).close()
    except (OSError, ValueError) as error:
        raise PolarqaError(
            f"Nothing answers at {address}. Give the HOST:PORT that `ray start --head` printed, or auto."
        ) from error
    if parts.hostname in _LOOPBACK:
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
