import subprocess
import sys

import msgspec
import pytest
import zstandard

from categorizer import model_file
from categorizer.methods import model_class, parse_options
from categorizer.methods.default import TemplateModel
from categorizer.model_file import dump_model, load_model
from taxonomy.errors import UserError
from tests.support.method_corpus import TAXONOMY, corpus


@pytest.fixture(scope="module")
def data():
    return dump_model(TemplateModel.fit(TAXONOMY, corpus()))


def test_a_loaded_model_keeps_its_figures_and_its_bytes(data):
    assert load_model(data).quality.top1 == 1
    assert dump_model(load_model(data)) == data


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: b"", "not a taxocrawl model"),
        (lambda data: b"\x80\x04pickle", "not a taxocrawl model"),
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: data[:-99] + bytes([data[-99] ^ 1]) + data[-98:], "damaged"),
        (lambda data: data.replace(b"model 1", b"model 2", 1), "format 2"),
    ],
)
def test_a_foreign_or_damaged_file_is_refused(data, spoil, message):
    with pytest.raises(UserError, match=message):
        load_model(spoil(data))


def test_a_weight_outside_the_matrix_is_refused(data):
    header, _, frame = data.partition(b"\n")
    stored = msgspec.msgpack.decode(zstandard.decompress(frame))
    columns = stored["arrays"]["learned columns"]
    columns[2] = b"\xff" * len(columns[2])
    with pytest.raises(UserError, match="damaged"):
        load_model(header + b"\n" + zstandard.compress(msgspec.msgpack.encode(stored)))


def test_a_file_that_unpacks_too_large_is_refused(data, monkeypatch):
    monkeypatch.setattr(model_file, "MAX_BYTES", 1000)
    with pytest.raises(UserError, match="limit"):
        load_model(data)


def test_labelling_imports_nothing_heavy(data):
    script = """
import sys
from categorizer.document import Document
from categorizer.labeller import Labeller
from categorizer.model import Corpus
from categorizer.model_file import load_model
model = load_model(sys.stdin.buffer.read())
taxonomy = model.templates.columns.taxonomy
for each in model, model.fit(taxonomy, Corpus()):
    assert Labeller(taxonomy, each).label([Document(title="tennis")])[0].candidates[0].id == "tennis"
assert not {"sklearn", "nltk", "onnxruntime", "scipy.optimize"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], input=data, check=True)


def test_wrong_methods_and_options_are_named():
    assert parse_options("default", {"threshold": "0.7", "teach": "false"}) == TemplateModel.Options(0.7, False)
    with pytest.raises(UserError, match="choose from default, lee-shin"):
        model_class("svm")
    with pytest.raises(UserError, match="no option 'depth'; it has threshold"):
        parse_options("default", {"depth": "1"})
    with pytest.raises(UserError, match="threshold of default cannot be '7'"):
        parse_options("default", {"threshold": "7"})
