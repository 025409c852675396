"""A real OpenSearch on loopback, installed from conda-forge with micromamba.

TAXOCRAWL_TEST_OPENSEARCH names a conda environment that has it already, which spares the download.
"""

import os
import pwd
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import urllib3

PACKAGE = "opensearch=3.5"
_START_SECONDS = 240
_SETTINGS = """\
discovery.type: single-node
network.host: 127.0.0.1
http.port: 0
transport.port: 0
node.portsfile: true
path.data: {folder}/data
path.logs: {folder}/logs
cluster.routing.allocation.disk.threshold_enabled: false
"""


@contextmanager
def running_opensearch():
    """Gives its URL."""
    # Not under pytest's temporary folder or TMPDIR, which an unprivileged user may be unable to enter.
    with tempfile.TemporaryDirectory(prefix="opensearch-", dir="/tmp") as name:
        folder = Path(name)
        folder.chmod(0o755)
        environment = Path(os.environ.get("TAXOCRAWL_TEST_OPENSEARCH") or _install(folder / "environment"))
        with open(folder / "output", "wb") as output:
            process = _start(environment, folder / "node", output)
        try:
            yield _wait_for(process, folder)
        finally:
            process.kill()
            process.wait()


def ask(method, url, body=None):
    response = urllib3.request(method, url, json=body, timeout=60, retries=False)
    assert response.status < 300, response.data
    return response.json()


def _install(environment):
    if not shutil.which("micromamba"):
        pytest.fail("install micromamba, or set TAXOCRAWL_TEST_OPENSEARCH to a conda environment with OpenSearch")
    command = ["micromamba", "create", "-qy", "-p", environment, "--override-channels", "-c", "conda-forge", PACKAGE]
    for _ in range(3):  # a download of this size fails now and then
        shutil.rmtree(environment, ignore_errors=True)
        if subprocess.run(command, umask=0o022, timeout=900).returncode == 0:
            return environment
    pytest.fail(f"micromamba could not install {PACKAGE}")


def _start(environment, folder, output):
    # The package lacks a plugins folder, and a node writes beside its programs, so it gets a home of its own.
    home = folder / "home"
    shutil.copytree(environment / "libexec" / "opensearch", home)
    for path in (home / "plugins", folder / "tmp"):
        path.mkdir(exist_ok=True)
    (home / "config" / "opensearch.yml").write_text(_SETTINGS.format(folder=folder))
    user = {}
    if os.geteuid() == 0:  # OpenSearch refuses to run as root
        nobody = pwd.getpwnam("nobody")
        user = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        for path in (folder, *folder.rglob("*")):
            os.chown(path, nobody.pw_uid, nobody.pw_gid)
    variables = {
        "PATH": os.defpath,
        "OPENSEARCH_JAVA_HOME": str(environment / "lib" / "jvm"),
        "OPENSEARCH_JAVA_OPTS": "-Xms512m -Xmx512m -XX:TieredStopAtLevel=1",
        "OPENSEARCH_TMPDIR": str(folder / "tmp"),
    }
    streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
    return subprocess.Popen([home / "bin" / "opensearch"], cwd=folder, env=variables, **streams, **user)


def _wait_for(process, folder):
    ports, deadline = folder / "node" / "logs" / "http.ports", time.monotonic() + _START_SECONDS
    while not ports.exists():
        if process.poll() is not None or time.monotonic() > deadline:
            pytest.fail(f"OpenSearch did not start:\n{(folder / 'output').read_text()[-3000:]}")
        time.sleep(0.2)
    url = f"http://{ports.read_text().split()[0]}"
    ask("GET", f"{url}/_cluster/health?wait_for_status=yellow&timeout=50s")
    return url
