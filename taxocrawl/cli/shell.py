"""What all commands share: the options that choose a workspace, and the settings file."""

import os
import re
import tomllib
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from taxocrawl.cli.terminal import TerminalProgress
from taxonomy.errors import UserError

if TYPE_CHECKING:
    from catalog.catalog import Location
    from taxocrawl.workspace import Workspace

SETTINGS_FILE = "taxocrawl.toml"
# These go before or after any command, in TAXOCRAWL_<NAME>, or at the top of the settings file.
_SHARED = {
    "workspace": ("DIR", "The workspace's folder [default: ./taxocrawl-data]"),
    "redis_url": ("URL", "Keep the data in this Redis, Valkey or cluster instead"),
    "redis_prefix": ("NAME", "Sets this workspace's keys apart from others in that Redis"),
    "max_memory": ("SIZE", "The limit of the workspace's own Redis, such as 4GB"),
    "encoder": ("NAME", "The sentence encoder: a name on Hugging Face, a folder, or none"),
}


class Size(click.ParamType):
    name = "size"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        match = re.fullmatch(r"(\d+(?:\.\d+)?)\s*(?:([kmgt])i?)?b?", str(value).strip().lower())
        if not match:
            self.fail(f"{value!r} is not a size such as 500KB, 10MB or 4GB", param, ctx)
        return int(float(match[1]) * 1024 ** " kmgt".index(match[2] or " "))


def _shared_options(hidden: bool) -> list[click.Parameter]:
    def note(context: click.Context, parameter: click.Parameter, value: str | None) -> None:
        if value is not None and context.get_parameter_source(str(parameter.name)).name == "COMMANDLINE":  # type: ignore[union-attr]
            context.meta[str(parameter.name)] = value

    return [
        click.Option(
            [f"--{name.replace('_', '-')}"],
            metavar=metavar,
            help=text,
            callback=note,
            expose_value=False,
            hidden=hidden,
        )
        for name, (metavar, text) in _SHARED.items()
    ]


class Commands(click.Group):
    """The top command, whose help lists the others by section."""

    def __init__(self, name: str, help: str) -> None:
        settings = {"help_option_names": ["-h", "--help"], "max_content_width": 110}
        super().__init__(name, help=help, params=_shared_options(hidden=False), context_settings=settings)
        self._sections: dict[str, list[click.Command]] = {}

    def add_to_section(self, section: str, command: click.Command) -> None:
        self._sections.setdefault(section, []).append(command)
        self.add_command(command)
        for each in (command, *getattr(command, "commands", {}).values()):
            if not any(parameter.name == "workspace" for parameter in each.params):
                each.params += _shared_options(hidden=True)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for section, commands in self._sections.items():
            with formatter.section(section):
                formatter.write_dl([(str(c.name).ljust(width), c.get_short_help_str(90)) for c in commands])


def read_settings_file(commands: click.Group) -> dict[str, Any]:
    """Defaults for the options, in a table for each command. TAXOCRAWL_CONFIG names another file."""
    path = Path(os.environ.get("TAXOCRAWL_CONFIG") or SETTINGS_FILE)
    if not path.exists() and not os.environ.get("TAXOCRAWL_CONFIG"):
        return {}
    try:
        return _defaults(tomllib.loads(path.read_text(encoding="utf-8-sig")), commands, f"{path}: ")
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise UserError(f"{path}: {error}") from None


def _defaults(table: dict[str, Any], command: click.Command, place: str) -> dict[str, Any]:
    options = {flag.lstrip("-"): option for option in command.params for flag in option.opts}
    if not isinstance(command, Commands):
        options = {flag: option for flag, option in options.items() if option.name not in _SHARED}
    subcommands = getattr(command, "commands", {})
    defaults: dict[str, Any] = {}
    for written, value in table.items():
        key = written.lower().replace("_", "-")
        if isinstance(value, dict) and key in subcommands:
            defaults[key] = _defaults(value, subcommands[key], f"{place}[{key}] ")
        elif key in options and not isinstance(value, dict):
            is_list = options[key].multiple or options[key].nargs == -1
            defaults[str(options[key].name)] = [value] if is_list and not isinstance(value, list) else value
        else:
            from taxonomy.text import did_you_mean

            raise UserError(f"{place}there is no setting {written!r} here{did_you_mean(key, [*options, *subcommands])}")
    return defaults


def _shared(name: str) -> str:
    context = click.get_current_context()
    in_file = (context.find_root().default_map or {}).get(name, "")
    return str(context.meta.get(name) or os.environ.get(f"TAXOCRAWL_{name.upper()}") or in_file)


def location() -> "Location":
    from catalog.catalog import Location

    given = {f"TAXOCRAWL_{name.upper()}": _shared(name) for name in _SHARED}
    return Location.from_environment(
        given, Size().convert(size, None, None) if (size := _shared("max_memory")) else None
    )


def open_workspace() -> "Workspace":
    """The workspace that the command line names. It is closed when the command ends."""
    from taxocrawl.workspace import Workspace

    opened = Workspace(location(), encoder=_shared("encoder"), progress=TerminalProgress())
    return click.get_current_context().with_resource(opened)
