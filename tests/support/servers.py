"""Redis servers that a test may stop and kill: the workspace's own, one on TCP, and a three-master cluster."""

import os
import signal
import socket
import subprocess
import time
from contextlib import suppress

import redis

from catalog.server.program import find_server

SLOTS = 16384


def eventually(condition, seconds=60):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def pid_of(url):
    with redis.Redis.from_url(url) as client:
        return client.info("server")["process_id"]


def children_of(pid):
    listed = subprocess.run(["ps", "-A", "-o", "pid=,ppid=,stat="], capture_output=True, text=True).stdout
    rows = (line.split() for line in listed.splitlines())
    return [int(child) for child, parent, state in rows if int(parent) == pid and not state.startswith("Z")]


def is_alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return bool(state) and not state.startswith("Z")


class Node:
    def __init__(self, folder, *options, program=None, password=""):
        self.folder, self.port = folder, free_port()
        self.url = f"redis://{f':{password}@' if password else ''}127.0.0.1:{self.port}"
        settings = ["--bind", "127.0.0.1", "--port", self.port, "--save", "", "--appendonly", "yes"]
        self._command = [program or find_server(), *settings, "--requirepass", password, *options]
        folder.mkdir(parents=True)

    def __enter__(self):
        self.process = subprocess.Popen(list(map(str, self._command)), cwd=self.folder, stdout=subprocess.DEVNULL)
        eventually(self._answers)
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def call(self, *command):
        with redis.Redis.from_url(self.url) as client:
            return client.execute_command(*command)

    @property
    def journal(self):
        return max(self.folder.glob("appendonlydir/*.incr.aof"), key=os.path.getmtime)

    def crash(self, lose_bytes=0):
        """SIGKILL and start again. `lose_bytes` cuts the end off the append-only file, as a power cut may."""
        self.__exit__()
        os.truncate(self.journal, max(0, self.journal.stat().st_size - lose_bytes))
        self.__enter__()

    def _answers(self):
        assert self.process.poll() is None
        with suppress(redis.RedisError):
            return self.call("PING")
        return False


class Cluster:
    def __init__(self, folder):
        self._buses = [free_port() for _ in range(3)]
        options = ("--cluster-enabled", "yes", "--cluster-port")
        self.nodes = [Node(folder / f"node{bus}", *options, bus) for bus in self._buses]
        self.url = self.nodes[0].url

    def __enter__(self):
        for n, node in enumerate(self.nodes):
            node.__enter__()
            node.call("CLUSTER", "ADDSLOTSRANGE", SLOTS * n // 3, SLOTS * (n + 1) // 3 - 1)
            node.call("CLUSTER", "SET-CONFIG-EPOCH", n + 1)
            node.call("CLUSTER", "MEET", "127.0.0.1", self.nodes[0].port, self._buses[0])
        eventually(lambda: all(b"cluster_state:ok" in node.call("CLUSTER", "INFO") for node in self.nodes))
        return self

    def __exit__(self, *_):
        for node in self.nodes:
            node.__exit__()


def kill(pid):
    os.kill(pid, signal.SIGKILL)
