"""A stand-in for your own program: two ways to add up private vectors, modulo 2^64.

Both are toys that trust the parties to follow them and assume private channels.
Usage: add_up.py ring|shares FOLDER ID HOST:PORT...
"""

import hashlib
import operator
import secrets
import socket
import sys
import time
from array import array
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from pathlib import Path


def connect(party: int, addresses: list[tuple[str, int]]) -> dict[int, socket.socket]:
    """Each party calls those before it, and answers those after it."""
    peers = {}
    with socket.create_server(("", addresses[party][1])) as listener:
        for other in range(party):
            while other not in peers:
                try:
                    peers[other] = socket.create_connection(addresses[other])
                except ConnectionRefusedError:
                    time.sleep(0.002)
            peers[other].sendall(bytes([party]))
        while len(peers) < len(addresses) - 1:
            caller = listener.accept()[0]
            peers[caller.recv(1)[0]] = caller
    for peer in peers.values():
        peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return peers


def receive(peer: socket.socket, size: int) -> bytes:
    if len(message := peer.recv(size, socket.MSG_WAITALL)) < size:
        sys.exit("a peer has gone")
    return message


def combine(operation: Callable[[int, int], int], *vectors: bytes) -> bytes:
    def step(left: bytes, right: bytes) -> bytes:
        results = map(operation, array("Q", left), array("Q", right))
        return array("Q", (each % 2**64 for each in results)).tobytes()

    return reduce(step, vectors)


def ring(party: int, peers: dict[int, socket.socket], own: bytes) -> bytes:
    """A masked total goes round once. Private against one party, and slow with many."""
    parties = len(peers) + 1
    before, after = peers[(party - 1) % parties], peers[(party + 1) % parties]
    mask = secrets.token_bytes(len(own)) if party == 0 else receive(before, len(own))
    after.sendall(combine(operator.add, mask, own))
    if party > 0:
        return receive(peers[0], len(own))
    total = combine(operator.sub, receive(before, len(own)), mask)
    for peer in peers.values():
        peer.sendall(total)
    return total


def shares(party: int, peers: dict[int, socket.socket], own: bytes) -> bytes:
    """Each deals additive shares, and opens the sum of those that it holds. Two rounds."""

    def exchange(messages: list[bytes]) -> list[bytes]:
        with ThreadPoolExecutor(len(peers)) as senders:
            senders.map(socket.socket.sendall, peers.values(), messages)
            return [receive(peer, len(own)) for peer in peers.values()]

    dealt = [secrets.token_bytes(len(own)) for _ in peers]
    held = combine(operator.add, combine(operator.sub, own, *dealt), *exchange(dealt))
    return combine(operator.add, held, *exchange([held] * len(peers)))


if __name__ == "__main__":
    protocol, folder, party, *words = sys.argv[1:]
    addresses = [(host, int(port)) for host, _, port in (each.rpartition(":") for each in words)]
    own = Path(folder, f"input-{party}").read_bytes()
    sums = {"ring": ring, "shares": shares}[protocol](
        int(party), connect(int(party), addresses), own
    )
    print(hashlib.sha256(sums).hexdigest())
