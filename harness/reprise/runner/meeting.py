"""Lets a cluster's hosts start together. Otherwise the first one's time would include its wait."""

from __future__ import annotations

import socket
import struct
import time
from contextlib import ExitStack, suppress

from .job import Launch
from .processes import listen
from .template import split_address

_PATIENCE_SECONDS = 20.0
# A connection that is closed with this leaves its port free at once.
_RESET = struct.pack("ii", 1, 0)


def _receive(host: str, port: int, guests: int) -> None:
    with ExitStack() as waiting, listen(host, port) as listener:
        listener.settimeout(_PATIENCE_SECONDS)
        for _ in range(guests):
            guest = waiting.enter_context(listener.accept()[0])
            guest.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _RESET)


def _visit(host: str, port: int) -> None:
    limit = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < limit:
        try:
            connection = socket.create_connection((host, port), _PATIENCE_SECONDS)
        except ConnectionRefusedError:
            time.sleep(0.02)
        else:
            with connection:
                connection.recv(1)
            return


def meet(launch: Launch) -> None:
    """At party 0's port. If that fails the roles start anyway, and say what is wrong."""
    if launch.meeting > 1 and launch.addresses and launch.ids:
        host, port = split_address(launch.addresses[0])
        with suppress(OSError):
            if 0 in launch.ids:
                _receive(host, int(port), launch.meeting - 1)
            else:
                _visit(host, int(port))
