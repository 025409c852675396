"""Killing a process at a known point of its work."""

import signal
import subprocess
import sys

_SCRIPT = """
import os, signal, taxocrawl
from taxocrawl import edits
workspace = taxocrawl.open_workspace(author="killed")
workspace.progress = lambda message: message.startswith({progress!r}) and os.kill(os.getpid(), signal.SIGKILL)
workspace.{call}
"""


def killed_during(call, progress):
    """Make that call on the `cli` fixture's workspace, in a process that dies when it reports that progress."""
    done = subprocess.run([sys.executable, "-c", _SCRIPT.format(call=call, progress=progress)], timeout=120)
    assert done.returncode == -signal.SIGKILL
