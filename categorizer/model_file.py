"""A model as bytes: a magic line with the format's number, then one checksummed zstd frame of MessagePack."""

from typing import Annotated, Any

import msgspec
import numpy as np
import zstandard

from categorizer.methods import model_class
from categorizer.model import Model
from categorizer.quality import Quality
from taxonomy.errors import UserError

MAGIC = b"taxocrawl-model "
FORMAT = 1
MAX_BYTES = 1 << 30  # unpacked


class ModelFileError(UserError):
    """The bytes are not a model that this release can read."""


class _Array(msgspec.Struct, array_like=True):
    dtype: Annotated[str, msgspec.Meta(pattern=r"^[<|][biuf][1248]$")]  # numbers only
    shape: list[int]
    data: bytes


class _Stored(msgspec.Struct):
    method: str
    values: bytes  # JSON
    arrays: dict[str, _Array]
    quality: Quality | None = None


def dump_model(model: Model) -> bytes:
    """Equal models give equal bytes."""
    values, arrays = model.state()
    little = {name: np.asarray(array, array.dtype.newbyteorder("<")) for name, array in sorted(arrays.items())}
    packed = {name: _Array(array.dtype.str, list(array.shape), array.tobytes()) for name, array in little.items()}
    body = msgspec.msgpack.encode(_Stored(model.method, msgspec.json.encode(values), packed, model.quality))
    if len(body) > MAX_BYTES:
        raise ModelFileError(f"the model is larger than the limit of {MAX_BYTES >> 20} MB")
    return b"%s%d\n%s" % (MAGIC, FORMAT, zstandard.ZstdCompressor(write_checksum=True).compress(body))


def load_model(data: bytes) -> Model:
    header, _, frame = data.partition(b"\n")
    number = header.removeprefix(MAGIC)
    if not header.startswith(MAGIC) or not number.isdigit() or len(number) > 9:
        raise ModelFileError("this is not a taxocrawl model")
    if int(number) != FORMAT:
        raise ModelFileError(f"the model is in format {int(number)} and this taxocrawl reads {FORMAT}; upgrade it")
    try:
        if zstandard.frame_content_size(frame) > MAX_BYTES:
            raise ModelFileError(f"the model unpacks to more than the limit of {MAX_BYTES >> 20} MB")
        stored = msgspec.msgpack.decode(zstandard.ZstdDecompressor().decompress(frame), type=_Stored)
        values = msgspec.json.decode(stored.values, type=dict[str, Any])
        arrays = {name: np.frombuffer(a.data, a.dtype).reshape(a.shape).copy() for name, a in stored.arrays.items()}
        model = model_class(stored.method).from_state(values, arrays)
        if model.thresholds.shape != (len(model.categories),):
            raise ValueError("the thresholds do not fit the categories")
    except (zstandard.ZstdError, msgspec.MsgspecError, LookupError, TypeError, ValueError, RecursionError) as error:
        raise ModelFileError(f"the model is damaged: {error}") from error
    model.quality = stored.quality
    return model
