"""The process that runs a workspace's server, and stops it once it is idle or its folder is gone."""

import os
import shutil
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
    import redis  # after the server's start, which a command is waiting for

    with suppress(redis.RedisError), redis.Redis(unix_socket_path=socket_path) as client:
        info = client.info("clients", "stats")
        return info["connected_clients"], info["total_connections_received"]
    return 0, 0


if __name__ == "__main__":
    keep(int(sys.argv[1]), float(sys.argv[2]), sys.argv[3], sys.argv[4:])
