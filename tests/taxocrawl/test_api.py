"""What the manual's examples of the Python API leave untried."""

import os
import subprocess
import sys

import pytest

import taxocrawl
from taxocrawl import edits
from tests.support.curating import everything, urls
from tests.support.prose import SUBJECTS, article, prose


@pytest.fixture
def api(location, trained):
    options = {"redis_url": location.redis_url, "redis_prefix": location.prefix, "encoder": "none"}
    with taxocrawl.open_workspace(location.folder, author="a program", **options) as opened:
        yield opened


def test_every_public_name_loads():
    assert all(getattr(taxocrawl, name).__name__ == name for name in taxocrawl.__all__)


def test_any_number_of_texts_or_pages_are_classified_in_order(api):
    classifier, subjects = api.classifier(), [list(SUBJECTS)[n % 3] for n in range(1100)]
    results = classifier.classify(prose(subject, n) for n, subject in enumerate(subjects))
    assert [result.candidates[0].id for result in results] == subjects
    first, empty = classifier.classify_html([article("golf", 1).encode("utf-16"), ""], ["http://a.test/", ""])
    assert (first.url, first.labels[0].id, empty.unfit) == ("http://a.test/", "golf", "empty")
    assert classifier.classify([]) == []
    with pytest.raises(TypeError, match="list"):
        classifier.classify("one text")
    with pytest.raises(ValueError, match="shorter"):
        classifier.classify(["a", "b"], ["one title"])


def test_an_exported_model_needs_no_redis_scrapy_or_encoder(api, tmp_path):
    api.export_model(tmp_path / "model.zip")
    script = f"""
import sys, taxocrawl
[result] = taxocrawl.load_classifier("model.zip").classify_html([{article("golf", 1)!r}])
print(result.labels[0].id, *{{"redis", "scrapy", "onnxruntime", "sklearn"}} & set(sys.modules))
"""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("TAXOCRAWL")}
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment) == b"golf\n"


def test_an_edit_reaches_the_records_the_feed_and_the_history(api, tmp_path):
    cursor = api.export(tmp_path / "all.csv").cursor
    assert "stay in Sports until `taxocrawl train`" in api.apply(edits.Move("golf", ["games"])).notes[0]
    api.train()
    assert {change.url for change in api.feed(cursor)} >= set(urls("golf"))
    assert api.record(urls("golf")[0]).paths == ["Games > Golf"]
    assert {record.url for record in api.records(categories="Games > Golf")} == set(urls("golf"))
    assert (api.history(1)[0].author, api.record("http://a.test/missing")) == ("a program", None)


@pytest.mark.parametrize("edit", [edits.SetKeywords("golf", "tee"), edits.SetThreshold("golf", "0.5"), "retire golf"])
def test_an_edit_of_the_wrong_types_is_refused(api, edit):
    before = everything(api)
    with pytest.raises(taxocrawl.UserError, match="not a sound edit"):
        api.apply(edit)
    assert everything(api) == before


def test_a_methods_options_are_keywords(api):
    assert "threshold=0.2" in api.train("lee-shin", force=True, threshold=0.2).version.note
