"""A sentence encoder in ONNX. It teaches during `train` and `discover`, and never runs in a crawl."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import xxhash
from numpy.typing import NDArray

from categorizer.document import Document
from categorizer.vector_cache import VectorCache
from taxonomy.errors import UserError

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
# The first that exists is used. MiniLM in 8 bits is 2.3 times as fast, and its vectors agree at cosine 0.99.
NETWORK_FILES = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
MAX_TOKENS = 128  # the length that MiniLM was trained at
MAX_CHARS = 1000  # more than MAX_TOKENS of prose
SAVE_EVERY = 500  # texts, so that an interrupted run keeps its work
CONNECT_SECONDS = 5


class EncoderUnavailable(UserError):
    """The encoder could not be fetched or read."""


class Encoder:
    """Turns texts into unit vectors: the mean of the network's token vectors."""

    def __init__(self, network: Path, tokenizer: Path, cache: Path | None = None) -> None:
        self._network, self._tokenizer = network, tokenizer
        self.identity = xxhash.xxh3_64_hexdigest(network.read_bytes() + tokenizer.read_bytes() + b"%d" % MAX_TOKENS)
        self._cache = VectorCache(cache / f"{self.identity}.sqlite") if cache else None

    def __deepcopy__(self, memo: object) -> "Encoder":
        return self  # scikit-learn copies an estimator's parameters, and a network cannot be copied

    def encode(self, texts: Sequence[str], report: Callable[[str], None] | None = None) -> NDArray[np.float32]:
        """(texts, dimensions). A row is the same whether or not it came from the cache."""
        if not texts:
            return self.encode([""])[:0]
        texts = [text[:MAX_CHARS].encode(errors="replace").decode() for text in texts]
        vectors = self._cache.read(texts) if self._cache else {}
        missing = [text for text in dict.fromkeys(texts) if text not in vectors]
        for start in range(0, len(missing), SAVE_EVERY):
            if report and len(missing) > SAVE_EVERY and start % (4 * SAVE_EVERY) == 0:
                report(f"Encoding: {start:,} of {len(missing):,} texts")
            batch = missing[start : start + SAVE_EVERY]
            with ThreadPoolExecutor(_cores()) as pool:
                fresh = dict(zip(batch, pool.map(self._encode_one, batch), strict=True))
            if self._cache:
                self._cache.write(fresh)
            vectors |= fresh
        rows = np.array([vectors[text] for text in texts], np.float32)
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)

    def encode_documents(
        self, documents: Sequence[Document], report: Callable[[str], None] | None = None
    ) -> NDArray[np.float32]:
        return self.encode([opening(document) for document in documents], report)

    @cached_property
    def _encode_one(self) -> Callable[[str], NDArray[np.float16]]:
        """Texts go one at a time, as an 8-bit network scales its input by the whole batch."""
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        try:
            tokenizer = Tokenizer.from_file(str(self._tokenizer)).compile()
            session = onnxruntime.InferenceSession(self._network, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # both libraries raise classes with no narrower base
            raise EncoderUnavailable(f"cannot read the encoder {self._network}: {_first_line(error)}") from error
        names = [argument.name for argument in session.get_inputs()]
        truncation = Truncation(MAX_TOKENS)

        def encode_one(text: str) -> NDArray[np.float16]:
            ids = np.array([tokenizer.encode(text, padding=None, truncation=truncation).ids], np.int64)
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            output: Any = session.run(None, {name: inputs[name] for name in names})[0]
            vector = output.reshape(-1, output.shape[-1]).mean(axis=0)
            return (vector / np.linalg.norm(vector)).astype(np.float16)

        return encode_one


def opening(document: Document) -> str:
    """What the encoder reads of a page. Links stand in only for missing text, so new links keep the cache valid."""
    body = document.text[:MAX_CHARS] or ". ".join(sorted({link.anchor for link in document.inbound}))
    parts = (document.title, document.description, body.removeprefix(document.title + "\n"))
    return " ".join(". ".join(filter(None, parts)).split())


def load_encoder(source: str = DEFAULT_ENCODER, cache: Path | None = None) -> Encoder:
    """`source` is a folder, or a name on Hugging Face. Vectors are kept in the folder `cache`."""
    folder = Path(source).expanduser()
    if not folder.is_dir():
        return Encoder(*_fetch(source), cache)
    network = next((folder / name for name in NETWORK_FILES if (folder / name).is_file()), None)
    if network is None or not (folder / "tokenizer.json").is_file():
        raise EncoderUnavailable(f"{folder} is no encoder: it needs tokenizer.json, and model.onnx or onnx/model.onnx")
    return Encoder(network, folder / "tokenizer.json", cache)


def _fetch(name: str) -> tuple[Path, Path]:
    import huggingface_hub as hub
    from huggingface_hub.errors import EntryNotFoundError

    def find(file: str, download: bool) -> Path | None:
        try:
            if download:  # a download retries for half a minute when there is no network; this fails at once
                hub.get_hf_file_metadata(hub.hf_hub_url(name, file), timeout=CONNECT_SECONDS)
            return Path(hub.hf_hub_download(name, file, local_files_only=not download))
        except EntryNotFoundError:
            return None

    try:
        for download in (False, True):
            if tokenizer := find("tokenizer.json", download):
                for file in NETWORK_FILES:
                    if network := find(file, download):
                        return network, tokenizer
    except Exception as error:  # the hub's own errors, and those of whichever HTTP client it uses
        raise EncoderUnavailable(f"cannot fetch the encoder {name}: {_first_line(error)}") from error
    raise EncoderUnavailable(f"the encoder {name} has no tokenizer.json or no ONNX network")


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
