import json
import os
import re
import shlex
import subprocess
import sys


def test_the_demo_proposes_curling_and_the_commands_that_it_prints_approve_it(tmp_path):
    environment = {k: v for k, v in os.environ.items() if not k.startswith("TAXOCRAWL")} | {"TMPDIR": str(tmp_path)}

    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=240)
        assert done.returncode == 0, done.stderr
        return done.stdout

    shown = run(sys.executable, "-m", "taxocrawl", "demo")
    assert re.search(r"Ice hockey +1\d", shown)
    assert re.search(r"Curling \(proposal \w+, open\)\s+Place +new under Winter sports", shown)
    approve, show = (shlex.split(line) for line in shown.splitlines() if re.search("approve |taxonomy show$", line))
    program = show[:-2]
    try:
        run(*approve)
        records = map(json.loads, run(*program, "export", "--category", "Curling").splitlines())
        titles = [record["title"].lower() for record in records]
    finally:
        run(*program, "stop")
    assert sum("curling" in title for title in titles) >= max(18, len(titles) - 2)  # the indexes may be there too
    assert not (tmp_path / "taxocrawl-data").exists()
