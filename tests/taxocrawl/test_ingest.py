import json
import signal

import pytest

from tests.support.pages import pdf, warc_record
from tests.support.prose import SUBJECTS, article, taxonomy_yaml
from tests.support.servers import children_of, eventually, is_alive

PAGES = 1500


@pytest.fixture
def archive(cli, tmp_path):
    """Large enough to be shared between processes. Every tenth page comes twice, and the later copy is about chess."""
    subjects = list(SUBJECTS)
    rows = [(n, subjects[n % 4]) for n in range(PAGES)] + [(n, "chess") for n in range(PAGES - 1, 0, -10)]
    lines = (
        json.dumps({"url": f"http://s{n % 7}.test/{n}", "html": article(subject, n, ["http://s0.test/0"], words=60)})
        for n, subject in rows
    )
    (tmp_path / "pages.jsonl").write_text("\n".join(lines))
    (tmp_path / "taxonomy.yaml").write_text(taxonomy_yaml())
    cli("taxonomy", "import", "taxonomy.yaml")
    return "pages.jsonl"


def check(records):
    assert len(records) == PAGES
    assert records["http://s0.test/0"]["inbound"]["count"] == PAGES - 1
    assert {records[f"http://s{n % 7}.test/{n}"]["candidates"][0]["id"] for n in range(9, PAGES, 10)} == {"chess"}


def test_a_large_archive_is_stored_whole_and_the_later_copy_of_a_page_counts(cli, archive):
    process = cli.start("ingest", archive)
    assert process.communicate(timeout=200)[1].endswith(f"Read {PAGES + PAGES // 10:,} pages.\n")
    check(cli.records())


def test_a_killed_ingest_leaves_no_process_and_the_same_command_completes_it(cli, archive):
    process = cli.start("ingest", archive)
    eventually(lambda: children_of(process.pid) or process.poll() is not None)
    helpers = children_of(process.pid)
    process.send_signal(signal.SIGKILL)
    eventually(lambda: not any(map(is_alive, helpers)))
    cli("ingest", archive)
    check(cli.records())


def test_pdfs_that_are_read_side_by_side_keep_their_own_text(cli, tmp_path):
    texts = {f"http://a.test/{n}.pdf": f"Report number {n}" for n in range(900)}
    (tmp_path / "reports.warc").write_bytes(b"".join(warc_record(url, pdf(text)) for url, text in texts.items()))
    assert cli.start("ingest", "reports.warc").wait(200) == 0
    assert {url: record["text"] for url, record in cli.records().items()} == texts
