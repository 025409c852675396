"""Running commands as a user would, in this process for speed, or in one of their own."""

import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from taxocrawl.cli import run

CHECKOUT = Path(__file__).resolve().parents[2]


class Result(NamedTuple):
    status: int
    out: str
    err: str


class CommandLine:
    def __init__(self, capfd):
        self._capfd = capfd

    def __call__(self, *arguments, status=0):
        self._capfd.readouterr()
        result = Result(run([str(argument) for argument in arguments]), *self._capfd.readouterr())
        assert result.status == status, result.err
        assert "Traceback" not in result.err
        return result

    def json(self, *arguments):
        return [json.loads(line) for line in self(*arguments).out.split("\n") if line]

    def records(self):
        return {record["url"]: record for record in self.json("export")}

    def start(self, *arguments, **options):
        command = [sys.executable, "-m", "taxocrawl", *map(str, arguments)]
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)
