"""Party 1 sends SIZE bytes to party 0, on a port that nobody was told of, and reads a reply of 1.

Usage: talker.py tcp|udp ID HOST_OF_PARTY_0 SIZE
"""

import socket
import sys
import time

PORT, PIECE = 41234, 5000

kind, party, host, size = sys.argv[1], int(sys.argv[2]), sys.argv[3], int(sys.argv[4])
if party == 0:
    with socket.socket(type=socket.SOCK_DGRAM) as sink, socket.create_server(("", PORT)) as server:
        sink.bind(("", PORT))
        peer = server.accept()[0]
        while peer.recv(1 << 20):
            pass
        peer.sendall(b"!")
elif party == 1:
    while (peer := socket.socket()).connect_ex((host, PORT)):
        time.sleep(0.01)
    start = time.monotonic()
    if kind == "tcp":
        peer.sendall(bytes(size))
    for _ in range(size // PIECE if kind == "udp" else 0):
        socket.socket(type=socket.SOCK_DGRAM).sendto(bytes(PIECE), (host, PORT))
    peer.shutdown(socket.SHUT_WR)
    peer.recv(1)
    print("took", time.monotonic() - start)
