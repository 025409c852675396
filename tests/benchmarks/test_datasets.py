from benchmarks.datasets import load
from tests.support.pages import warc_record


def test_links_and_labels_follow_redirects_and_links_are_capped(tmp_path):
    sources = [f"http://a.test/{n}" for n in range(12)] + [f"http://b.test/{n}" for n in range(5)]
    records = [warc_record(url, f"<a href=http://a.test/old>{url[7]}</a>".encode()) for url in sources]
    records.append(warc_record("http://a.test/old", status="301 Moved", headers="Location: /new"))
    records.append(warc_record("http://a.test/new", b"<p>Bees"))
    (tmp_path / "pages.warc").write_bytes(b"".join(records))
    (tmp_path / "taxonomy.yaml").write_text("categories:\n- {id: bees, name: Bees}\n")
    (tmp_path / "labels.csv").write_text("url,category,group\nhttp://A.test/old,bees,g\n")
    taxonomy, documents, labels, groups = load(tmp_path.name, tmp_path.parent)
    assert (taxonomy.ids, labels, groups) == (["bees"], {"http://a.test/new": {"bees"}}, {"http://a.test/new": "g"})
    assert sorted(link.anchor for link in documents["http://a.test/new"].inbound) == ["a"] * 8 + ["b"] * 3
