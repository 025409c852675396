import os
import socket
import subprocess
import sys

import numpy as np
import pytest

from categorizer.document import Document
from categorizer.encoder import EncoderUnavailable, load_encoder
from categorizer.labeller import Labeller
from categorizer.methods.default import TemplateModel
from categorizer.model import Corpus, Example
from categorizer.vector_cache import VectorCache
from taxonomy.graph import Category, Taxonomy
from tests.support.method_corpus import page


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("vectors")


@pytest.fixture(scope="module")
def encoder(cache):
    try:
        return load_encoder(cache=cache)
    except EncoderUnavailable as error:
        pytest.skip(str(error))


def test_vectors_are_unit_rows_that_follow_meaning(encoder):
    hockey, puck, bread = encoder.encode(["ice hockey", "a puck on a rink " * 500, "baking bread \ud800"])
    assert np.linalg.norm(hockey) == pytest.approx(1)
    assert hockey @ puck > hockey @ bread + 0.2
    assert encoder.encode([]).shape == (0, len(hockey))


def test_a_cached_vector_is_the_same_and_is_used(encoder, cache):
    assert np.array_equal(encoder.encode(["golf", "tennis"])[0], encoder.encode(["golf"])[0])
    VectorCache(cache / f"{encoder.identity}.sqlite").write({"planted": np.eye(384, dtype=np.float16)[5]})
    assert encoder.encode(["planted"]).argmax() == 5


def test_another_encoder_never_gets_those_vectors(encoder, cache, tmp_path):
    encoder.encode(["golf"])
    with pytest.raises(EncoderUnavailable, match="is no encoder"):
        load_encoder(str(tmp_path))
    (tmp_path / "model.onnx").write_text("not a network")
    (tmp_path / "tokenizer.json").write_text("{}")
    with pytest.raises(EncoderUnavailable, match="cannot read"):
        load_encoder(str(tmp_path), cache).encode(["golf"])


def test_an_unreachable_hub_is_one_line(tmp_path):
    script = "from categorizer.encoder import *\ntry: load_encoder()\nexcept EncoderUnavailable as error: print(error)"
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        hub = {
            "HF_ENDPOINT": f"http://127.0.0.1:{deaf.getsockname()[1]}",
            "HF_HUB_CACHE": str(tmp_path),
            "no_proxy": "*",
        }
        printed = subprocess.check_output([sys.executable, "-c", script], env=os.environ | hub, text=True)
    assert printed.startswith("cannot fetch the encoder")
    assert printed.count("\n") == 1


@pytest.mark.parametrize("examples", [0, 1, 8])
def test_the_encoder_teaches_words_that_no_name_or_example_holds(encoder, examples):
    taxonomy = Taxonomy([Category("baking", "Bread"), Category("sailing", "Boats"), Category("chess", "Board games")])
    known = [Example(page(number, "chess"), frozenset(["chess"])) for number in range(20, 20 + examples)]
    stored = [page(number, subject) for number in range(8) for subject in taxonomy.ids]
    later = [Document(text=page(100, subject).text) for subject in taxonomy.ids]

    def labels(teacher):
        model = TemplateModel.fit(taxonomy, Corpus(known, stored, teacher))
        return [[label.id for label in found.labels] for found in Labeller(taxonomy, model).label(later)]

    assert labels(encoder) == [[id_] for id_ in taxonomy.ids] != labels(None)
