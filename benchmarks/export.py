"""How fast a workspace is exported, and in how much memory: `python -m benchmarks.export WORKSPACE`."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import taxocrawl

ENDINGS = ("jsonl", "jsonl.gz", "csv", "parquet")


def in_python(folder: Path, path: Path) -> tuple[float, float]:
    """Records a second: by the clock, and by this process's CPU time."""
    with taxocrawl.open_workspace(folder) as workspace:
        started, cpu = time.perf_counter(), time.process_time()
        records = workspace.export(path).records
        return records / (time.perf_counter() - started), records / (time.process_time() - cpu)


def as_command(folder: Path, path: Path) -> tuple[float, float]:
    """Seconds, start-up included, and the peak memory in MB."""
    command = [sys.executable, "-m", "taxocrawl", "--workspace", str(folder), "export", "-o", str(path)]
    started = time.perf_counter()
    process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        raise SystemExit(f"{' '.join(command)} failed")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        # The commands go first, as a child's peak memory starts from its parent's.
        figures: dict[str, list[float]] = {ending: [] for ending in ENDINGS}
        for measure in (as_command, in_python):
            for ending in ENDINGS:
                runs = [measure(arguments.workspace, Path(scratch, f"out.{ending}")) for _ in range(arguments.runs)]
                figures[ending] += map(median, zip(*runs, strict=True))
    for ending, (seconds, megabytes, rate, cpu_rate) in figures.items():
        command = f"command {seconds:.2f} s, {megabytes:.0f} MB"
        print(f"{ending:9}{rate:8,.0f} records/s ({cpu_rate:,.0f} by CPU time); {command}")


if __name__ == "__main__":
    main()
