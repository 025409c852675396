"""Records as Parquet, with the nesting that they have in JSON."""

from collections.abc import Iterable
from typing import BinaryIO

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq
from msgspec import inspect

from catalog.record import Record

_ROW_GROUP_BYTES = 32 << 20  # readers like large groups, and a group is held in memory
_SCALARS = {
    inspect.StrType: pa.string(),
    inspect.LiteralType: pa.string(),
    inspect.IntType: pa.int64(),
    inspect.FloatType: pa.float64(),
}


def write_parquet(batches: Iterable[list[Record]], file: BinaryIO) -> None:
    schema = pa.schema(_arrow_type(inspect.type_info(Record)))
    dated = schema.set(schema.get_field_index("fetched_at"), pa.field("fetched_at", pa.timestamp("ms", "UTC")))
    with pq.ParquetWriter(file, dated, compression="zstd") as writer:
        group, size = [], 0
        for batch in batches:
            group.append(pa.Table.from_pylist(msgspec.to_builtins(batch), schema).cast(dated))
            size += group[-1].nbytes
            if size >= _ROW_GROUP_BYTES:
                writer.write_table(pa.concat_tables(group))
                group, size = [], 0
        if group:
            writer.write_table(pa.concat_tables(group))


def _arrow_type(type_: inspect.Type) -> pa.DataType:
    if isinstance(type_, inspect.StructType):
        return pa.struct([(field.name, _arrow_type(field.type)) for field in type_.fields])
    if isinstance(type_, inspect.ListType):
        return pa.list_(_arrow_type(type_.item_type))
    return _SCALARS[type(type_)]
