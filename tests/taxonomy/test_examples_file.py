import pytest

from taxonomy.errors import UserError
from taxonomy.examples_file import read_examples


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("url,category\nhttp://a.test/,Bücher\nhttp://b.test/,\n", "utf-8"),
        ("sep=;\r\nOur pages;\r\n;\r\nCategory;URL\r\nBücher;http://a.test/\r\n;http://b.test/\r\n;\r\n", "cp1252"),
        ('"URL"\t"Label"\t"Note"\r\n"http://a.test/"\t" Bücher"\t"two\r\nlines"\r\nhttp://b.test/', "utf-16"),
        ("http://a.test/, Bücher\rhttp://b.test/\r", "utf-8-sig"),
    ],
)
def test_files_as_spreadsheets_save_them(tmp_path, text, encoding):
    (tmp_path / "e.csv").write_bytes(text.encode(encoding))
    rows = read_examples(tmp_path / "e.csv")
    assert [row[:3] for row in rows] == [("http://a.test/", "Bücher", ""), ("http://b.test/", "", "")]


def test_rows_know_their_group_and_line(tmp_path):
    (tmp_path / "e.csv").write_text('url,category,group\n\n"http://a.test/?x=1,2",golf,north\n')
    assert read_examples(tmp_path / "e.csv") == [("http://a.test/?x=1,2", "golf", "north", 3)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("url,category\n,golf", "e.csv:2: '' is not a URL"),
        ("page,kind\nhttp://a.test/,golf", "e.csv:1: .*header"),
        ("url,category\nhttp://a.test/1,2,golf", "e.csv:2: more cells"),
        ("http://a.test/\nhttp://b.test/", "no examples"),
        (None, "cannot read"),
    ],
)
def test_faults(tmp_path, text, message):
    if text:
        (tmp_path / "e.csv").write_text(text)
    with pytest.raises(UserError, match=message):
        read_examples(tmp_path / "e.csv")
