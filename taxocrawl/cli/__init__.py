"""The command line. Its modules import the operations only when a command runs, so that it starts quickly."""

import gc
import io
import os
import signal
import sys
from importlib import import_module
from typing import NoReturn

import click

from taxocrawl.cli.shell import Commands, read_settings_file
from taxocrawl.cli.terminal import install_logging, say
from taxonomy.errors import UserError

# Each module lists its commands in COMMANDS.
SECTIONS = {
    "Workspace": ("demo", "start"),
    "Crawl": ("crawl", "control"),
    "Label": ("examples", "label", "classify", "review", "search"),
    "Curate": ("serve", "curate", "category", "proposals", "decisions"),
    "Hand on": ("downstream",),
}


def build() -> Commands:
    commands = Commands("taxocrawl", help="A web crawler that sorts pages into categories, and proposes new ones.")
    for section, modules in SECTIONS.items():
        for module in modules:
            for command in import_module(f"{__name__}.{module}").COMMANDS:
                commands.add_to_section(section, command)
    return click.version_option(package_name="taxocrawl", message="%(prog)s %(version)s")(commands)


def main() -> NoReturn:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # for a terminal that is not UTF-8; files and JSON always are
    gc.set_threshold(50_000)  # imports make many objects and few cycles
    status = run(sys.argv[1:])
    gc.freeze()  # spares the last collection
    sys.exit(status)


def run(arguments: list[str]) -> int:
    """Run one command, and return its exit status."""
    install_logging()
    try:
        commands = build()
        status = commands.main(arguments, "taxocrawl", standalone_mode=False, default_map=read_settings_file(commands))
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        status = 0
    except click.ClickException as error:
        status = _fail(error.format_message(), error.exit_code)
    except UserError as error:
        status = _fail(str(error))
    except (click.Abort, KeyboardInterrupt):
        say("Interrupted.")
        status = 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 141
    except OSError as error:
        status = _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    return status or 0


def _fail(message: str, status: int = 1) -> int:
    say(f"taxocrawl: {message}")
    return status
