"""The process that runs a workspace's server, and stops it once it is idle or its folder is gone."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress


def keep(lock: int, idle_seconds: float, socket_path: str, command: list[str]) -> None:
    server = subprocess.Popen(command, pass_fds=[lock])
    os.close(lock)  # the server alone holds it, so that it lapses when the server does
    last_used, connections = time.monotonic(), 0
    while True:
        with suppress(subprocess.TimeoutExpired):
            server.wait(min(5, idle_seconds / 4))
            break
        if not os.path.exists("data.lock"):
            server.kill()
            continue
        open_now, made = _connections(socket_path)
        if open_now != 1 or made != connections + 1:  # one of each is our own
            last_used = time.monotonic()
        connections = made
        if time.monotonic() - last_used > idle_seconds or not os.path.exists(socket_path):
            server.terminate()
    shutil.rmtree(os.path.dirname(socket_path), ignore_errors=True)


def _connections(socket_path: str) -> tuple[int, int]:
    info = ask(socket_path, b"INFO clients stats")
    found = re.search(rb"connected_clients:(\d+).*total_connections_received:(\d+)", info, re.DOTALL)
    return (int(found[1]), int(found[2])) if found else (0, 0)


def ask(socket_path: str, command: bytes) -> bytes:
    """The raw reply, or nothing. Importing redis-py for this would cost more than all else that the keeper does."""
    with socket.socket(socket.AF_UNIX) as connection, suppress(OSError):
        connection.settimeout(5)
        connection.connect(socket_path)
        connection.sendall(command + b"\r\n")
        return connection.recv(1 << 16)
    return b""


if __name__ == "__main__":
    keep(int(sys.argv[1]), float(sys.argv[2]), sys.argv[3], sys.argv[4:])
