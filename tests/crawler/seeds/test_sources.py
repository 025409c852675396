import gzip
import io
import os
import subprocess
import sys

import pytest

from crawler.seeds import files, read_seeds
from taxonomy.errors import UserError


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(content, name="seeds.txt"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_seeds([name])

    return read


def sections(found):
    return {seed.url: seed.sections for seed in found.seeds}


def test_a_list_with_a_sentence_a_blank_line_and_a_comment(read):
    found = read("https://b.test/\na.test/x\na.test:8080\nThese are my sites.\n\n# comment\n")
    assert list(sections(found)) == ["https://b.test/", "http://a.test/x", "http://a.test:8080/"]
    assert list(map(str, found.rejects)) == ["seeds.txt:4: not a web address: These are my sites."]


def test_no_valid_seed_is_an_error(read):
    with pytest.raises(UserError, match=r"no valid seed; seeds.txt:1: .*\(and 1 more\)"):
        read("hello\nftp://a.test/")


@pytest.mark.parametrize(
    "line",
    ["http://[oops", "http://a.test:port/", "mailto:me@a.test", "me@a.test", "notes.txt", "3.14", "http://a.test/a b",
     "http://a.test,b.test/", "http://a.test/" + "x" * 8000, "/var/pages", "\x1b[2J"],
    ids=lambda line: repr(line[:20]),
)  # fmt: skip
def test_one_bad_line_is_reported_and_stops_nothing(read, line):
    found = read(f"http://ok.test/\n{line}\nhttp://ok.test/2\n")
    assert (len(found.seeds), [reject.place for reject in found.rejects]) == (2, ["seeds.txt:2"])
    assert str(found.rejects[0]).isprintable()


@pytest.mark.parametrize(
    "line",
    ["- a.test", '"http://a.test/",', "<http://a.test>", "HTTP://A.test # ours", "1. a.test - A site", "//a.test"],
)
def test_lines_as_people_type_them(read, line):
    assert list(sections(read(line))) == ["http://a.test/"]


def test_commas_in_a_list_are_part_of_its_urls(read):
    urls = ["http://a.test/Paris,_Texas", "http://a.test/@1.5,2.5", "http://a.test/x;id=2"]
    assert list(sections(read("\n".join(urls)))) == urls


def test_notepad_and_excel_under_the_c_locale_and_without_scrapy(tmp_path):
    encodings = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
    for encoding in encodings:
        (tmp_path / encoding).write_bytes("bücher.test\r\n".encode(encoding))
    code = """import sys; from crawler.seeds import read_seeds
print(*(read_seeds([name]).seeds[0].url for name in sys.argv[1:]), "scrapy" in sys.modules)"""
    locale = os.environ | {"LANG": "C", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    out = subprocess.check_output([sys.executable, "-c", code, *(tmp_path / name for name in encodings)], env=locale)
    assert out.split() == [b"http://xn--bcher-kva.test/"] * 4 + [b"False"]


@pytest.mark.parametrize("name", ["seeds.txt", "links.md", "seeds.lst", "seeds", "lists/a.com", "./a.com", ""])
def test_a_mistyped_file_name_is_no_host(read, name):
    with pytest.raises(UserError, match="there is no file or folder"):
        read_seeds(["a.test", name])


def test_arguments_and_standard_input():
    found = read_seeds(
        ["example.co.za/x", "localhost:81", "-", "a.test/sitemap.xml"], io.BytesIO(gzip.compress(b"b.test"))
    )
    assert list(sections(found)) == ["http://example.co.za/x", "http://localhost:81/", "http://b.test/"]
    assert found.listings == ["http://a.test/sitemap.xml"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("s.csv", "url,section\nhttp://a.test/,Sport/Golf\nb.test,\n"),
        ("s.txt", "Our sites;;\n\nCategory;Website;Subcategory\nSport;http://a.test/;Golf\n;b.test;\n"),
        ("s.csv", "Level 1,Level 2,Domain\nSport,Golf,a.test\n,,b.test"),
        ("s.csv", "1,a.test,Sport > Golf\n2,b.test,17"),
        ("s", "http://a.test/\tSport/Golf\nhttp://b.test/\tscore=2"),
        ("s.md", "# All\nSee [C](http://c.test)\n- [B](http://b.test)\n## Sport\n### Golf\n* [A](http://a.test)"),
        ("s.html", "<a href=http://b.test>B</a><h2>Sport</h2><h3>Golf</h3><a href=http://a.test>A</a>"),
        ("s", '<opml><body><outline text="Sport"><outline title="Golf"><outline text="A" description="<b>" '
         'htmlUrl="http://a.test" xmlUrl="http://a.test/rss"/></outline></outline>'
         '<outline url="b.test"/></body></opml>'),
    ],
)  # fmt: skip
def test_sections_in_every_format(read, name, text):
    found = read(text, name)
    assert (sections(found), found.rejects) == ({"http://a.test/": [("Sport", "Golf")], "http://b.test/": []}, [])


def test_an_open_quotation_mark_costs_one_row(read):
    found = read('url,title\na.test,"A\nb.test,B\nc.test,"C"\n', "s.csv")
    assert ([seed.title for seed in found.seeds], found.rejects[0].place) == (["B", "C"], "s.csv:2")


def test_bookmarks_with_two_folders_of_one_name_and_a_bookmarklet(read):
    found = read("""<!DOCTYPE NETSCAPE-Bookmark-file-1>
<DL><p><DT><H3 PERSONAL_TOOLBAR_FOLDER="true">Bookmarks bar</H3><DL><p>
  <DT><H3>Sport</H3><DD>About sport<DL><p><DT><H3>Shops</H3><DL><p>
    <DT><A HREF="http://a.test/?x=1&region=2">Bats &amp; balls</A><DD>All sizes
  </DL><p></DL><p>
  <DT><H3>Computing</H3><DL><p><DT><H3>Shops</H3><DL><p><DT><A HREF="http://a.test/?x=1&amp;region=2">A</A></DL><p>
    <DT><A HREF="javascript:if(a<b)alert('<dl>')">Read later</A>
  </DL><p>
  <DT><A HREF="http://b.test/">B</A>
</DL><p></DL>""")
    assert sections(found) == {
        "http://a.test/?x=1&region=2": [("Sport", "Shops"), ("Computing", "Shops")],
        "http://b.test/": [],
    }
    assert (found.seeds[0].title, found.seeds[0].description) == ("Bats & balls", "All sizes")
    assert [(reject.place, reject.reason) for reject in found.rejects] == [("seeds.txt:7", "skipped a bookmarklet")]


def test_a_folder_gives_sections_and_survives_what_else_is_in_it(tmp_path):
    (tmp_path / "Sport").mkdir()
    (tmp_path / "Sport/a.csv").write_text("url,section\na.test,Golf")
    (tmp_path / "Sport/loop").symlink_to(tmp_path)
    (tmp_path / ".hidden").write_text("c.test")
    (tmp_path / "b.txt").write_text("b.test")
    (tmp_path / "book.xlsx").write_bytes(b"PK\x03\x04")
    (tmp_path / "cut.gz").write_bytes(gzip.compress(b"d.test")[:-9])
    os.mkfifo(tmp_path / "pipe")
    found = read_seeds([tmp_path])
    assert sections(found) == {"http://b.test/": [], "http://a.test/": [("Sport", "Golf")]}
    assert [reject.reason.split()[1] for reject in found.rejects] == ["workbook", "read"]


def test_unpacking_is_bounded(read, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 1 << 20)
    with pytest.raises(UserError, match="larger than the limit of 1 MB"):
        read(gzip.compress(b"a.test\n" * 300_000))


def test_a_truncated_sitemap_gives_its_whole_entries_and_a_warning(read):
    found = read("<urlset><url><loc>http://a.test/1</loc></url>\n<url><loc>http://a.test/long-na")
    assert (list(sections(found)), found.rejects[0].place) == (["http://a.test/1"], "seeds.txt:2")


@pytest.mark.parametrize(
    ("file", "seeds", "rejects", "listings", "url", "section"),
    [
        ("bookmarks/chromium_nested.htm", 18, 0, 0, "https://checkio.org/", ("Dev", "Python")),
        ("bookmarks/firefox_nested.htm", 21, 3, 0, "http://www.lua.org/pil/", ("Dev",)),
        ("bookmarks/delicious.htm", 5, 0, 0, "http://fontfamily.io/", ()),
        ("bookmarks/internet_explorer_11_flat.htm", 18, 0, 0, "http://hginit.com/", ()),
        ("opml/Food.opml", 21, 0, 0, "http://feeds.feedburner.com/smittenkitchen", ("Food",)),
        ("opml/Science.opml", 24, 0, 0, "http://www.twis.org/feed/", ("Science",)),
        ("opml/Sports.opml", 6, 0, 0, "https://www.reddit.com/r/sports.rss", ("Sports",)),
        ("sitemaps/atom.xml", 1, 0, 0, "http://example.org/2003/12/13/atom03", ()),
        ("sitemaps/shinpaideshou-news-sitemap.xml", 3, 0, 0, None, ()),
        ("sitemaps/sitemap-with-bom.txt", 2, 0, 0, "http://www.domain.com/page1.html", ()),
        ("sitemaps/sitemap.badns.xml", 2, 0, 0, "http://www.example.com/2", ()),
        ("sitemaps/sitemap.ns.xml", 2, 0, 0, "http://www.example.com/2", ()),
        ("sitemaps/sitemap.index.xml", 0, 0, 15, None, ()),
        ("sitemaps/sitemap.txt.gz", 5, 0, 0, "http://www.example.com/catalog?item=83&desc=vacation_usa", ()),
        ("sitemaps/xmlSitemap.gz", 5, 0, 0, "http://www.example.com/catalog?item=83&desc=vacation_usa", ()),
        ("dmoz-rdf/content_sample.rdf.u8", 13, 0, 0, "http://www.awn.com/", ("Arts", "Animation")),
    ],
)
def test_real_files(shared_data, file, seeds, rejects, listings, url, section):
    found = read_seeds([shared_data / "formats" / file])
    assert (len(found.seeds), len(found.rejects), len(found.listings)) == (seeds, rejects, listings)
    if url:
        assert sections(found)[url] == ([section] if section else [])
