"""Lua scripts, each of which runs inside one partition."""

import re
from functools import cached_property
from hashlib import sha1
from pathlib import Path

from catalog.keys import Key

_PRELUDE = Path(__file__).with_name("prelude.lua")


class Script:
    """The `.lua` files called `names`, beside the module at `beside`, joined after the prelude."""

    def __init__(self, beside: str, *names: str) -> None:
        self._paths = [_PRELUDE, *(Path(beside).with_name(f"{name}.lua") for name in names)]

    @cached_property
    def source(self) -> str:
        body = "\n".join(path.read_text() for path in self._paths)
        used = sorted(set(re.findall(r"\bKEY\.(\w+)", body)))
        keys = ", ".join(f"{name} = KEYS[1] .. '{Key[name.upper()]}'" for name in used)
        return f"local KEY = {{{keys}}}\n{body}"

    @cached_property
    def sha(self) -> str:
        return sha1(self.source.encode()).hexdigest()
