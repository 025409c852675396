"""The examples in the README and the docs work.

A page's blocks run in order, in one folder and one workspace, and its Python blocks share their variables. The comment
on the line before a block decides:

    (none)                      Python is run; any other block is not
    <!-- run -->                shell is run, and every command must succeed
    <!-- not run: REASON -->    it is not run
    <!-- file: NAME -->         it is saved under that name for the blocks after it

The workspace starts with the demo's taxonomy and the demo's site, as http://clubs.example/. The folder holds them as
topics.yaml and pages.jsonl, with examples.csv and seeds.txt. A proxy serves that site under any name.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

from taxocrawl.cli import build
from taxocrawl.demo.site import TAXONOMY, compose_pages
from tests.support.manual import PAGES, SHELLS, blocks, command_lines, prose
from tests.support.web import WebServer

SITE = "http://clubs.example"
SPORTS = ("field hockey", "ice hockey", "ski", "figure skating", "football", "tennis", "golf")


def is_run(block):
    return block.mark == "run" or (block.language == "python" and not block.mark)


def pages(having=None):
    chosen = [page for page in PAGES if having is None or any(map(having, blocks(page.read_text())))]
    return pytest.mark.parametrize("page", chosen, ids=lambda page: page.name)


@pytest.fixture
def reader(cli, tmp_path, monkeypatch):
    """Where a reader of the manual stands."""
    site = compose_pages()
    titles = {path: re.search("<title>(.*?)<", html)[1].lower() for path, html in site.items() if "/clubs/" in path}
    rows = [
        f"{SITE}{path},{'skiing' if sport == 'ski' else sport.replace(' ', '-')}\n"
        for sport in SPORTS
        for path in [path for path, title in titles.items() if re.search(rf"\b{sport}\b", title)][:8]
    ]
    files = {
        "topics.yaml": TAXONOMY.read_text(),
        "pages.jsonl": "".join(json.dumps({"url": SITE + path, "html": html}) + "\n" for path, html in site.items()),
        "examples.csv": "".join(["url,category\n", *rows]),
        "seeds.txt": f"{SITE}/\n",
        "no-delay.toml": "[crawl]\ndelay = 0\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    cli("taxonomy", "import", "topics.yaml")
    cli("ingest", "pages.jsonl")
    with WebServer(site) as web:
        monkeypatch.setenv("TAXOCRAWL_PROXY", web.url)
        monkeypatch.setenv("http_proxy", web.url)  # for other people's spiders
        monkeypatch.setenv("TAXOCRAWL_CONFIG", str(tmp_path / "no-delay.toml"))
        monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
        yield cli


def run_shell(cli, code):
    lines = [line for line in code.replace("\\\n", " ").splitlines() if shlex.split(line, comments=True)]
    commands = [shlex.split(line, comments=True) for line in lines]
    if "$" not in code and commands == [["taxocrawl", *words] for words in command_lines(code)]:
        for command in commands:  # in this process, which saves a second on each
            cli(*command[1:])
        return
    done = subprocess.run(["bash", "-exo", "pipefail", "-c", code], capture_output=True, text=True, timeout=240)
    assert done.returncode == 0, done.stderr


@pages(is_run)
def test_the_examples_run(page, reader):
    variables = {"__name__": "__main__"}
    for block in blocks(page.read_text()):
        if block.mark.startswith("file: "):
            Path(block.mark.removeprefix("file: ")).write_text(block.code)
        elif is_run(block) and block.language == "python":
            exec(compile("\n" * (block.line - 1) + block.code, page, "exec"), variables)
        elif is_run(block):
            run_shell(reader, block.code)


def check_command(words, is_whole):
    """Values are not converted, as many are placeholders. Running text may name an option without its value."""
    command = build()
    while True:
        context = click.Context(command, help_option_names=["-h", "--help"], **_parsing(command))
        try:
            _, rest, _ = command.make_parser(context).parse_args(list(words))
        except click.BadOptionUsage:
            if is_whole:
                raise
            return
        if not rest or not isinstance(command, click.Group):
            assert not rest, f"{command.name} does not take {rest}"
            return
        if rest[0].isupper() or rest[0] == "...":
            return
        names = rest[0].split("|")
        assert set(names) <= set(command.commands), f"{command.name} has no command {rest[0]}"
        command, words = command.commands[names[0]], rest[1:]


def _parsing(command):
    return {"ignore_unknown_options": command.context_settings.get("ignore_unknown_options")}


@pages()
def test_every_command_line_is_one_that_the_program_takes(page):
    text = page.read_text()
    whole = [block.code for block in blocks(text) if block.language in SHELLS]
    mentioned = [re.sub(r"[][]", "", span).replace("\\|", "/") for span in re.findall(r"`([^`\n]+)`", prose(text))]
    for code in (*whole, *mentioned):
        for words in command_lines(re.sub(r"\[(--?[^]]*)\]", r"\1", code)):
            try:
                check_command([word.split("/")[0] if word[:1].isalpha() else word for word in words], code in whole)
            except (click.UsageError, AssertionError) as error:
                pytest.fail(f"taxocrawl {shlex.join(words)}: {error}")


@pytest.mark.parametrize("line", ["export --nope", "taxonomy burn", "stop now", "feed --since"])
def test_a_wrong_command_line_is_noticed(line):
    [words] = command_lines(f"A=1 taxocrawl {line} | head  # a comment")
    with pytest.raises((click.UsageError, AssertionError)):
        check_command(words, is_whole=True)


@pages()
def test_marks_are_known_and_links_lead_somewhere(page):
    text = page.read_text()
    for block in blocks(text):
        assert re.fullmatch(r"|run|not run: .+|file: \S+", block.mark), f"line {block.line}"
    for target in re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", prose(text)):
        assert (page.parent / target).exists(), target
