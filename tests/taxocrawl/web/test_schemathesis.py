import subprocess
import sys
from pathlib import Path

import pytest

# A request that fits the description may still be refused for what it means (422), but never as malformed (400).
SETTINGS = """
[checks.positive_data_acceptance]
expected-statuses = ["2xx", "404", "409", "422"]
[checks.negative_data_rejection]
expected-statuses = ["400", "404", "413"]
"""


@pytest.mark.integration
def test_the_api_keeps_to_its_description(app, tmp_path):
    """Every URL that it makes up goes to the app's proxy."""
    (tmp_path / "schemathesis.toml").write_text(SETTINGS)
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{app.url}/api/openapi.json", "--url", app.url]
    command += ["-H", f"Authorization: Bearer {app.token}", "--checks", "all", "--max-examples", "25", "--seed", "1"]
    run = subprocess.run([*command, "--no-color"], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
