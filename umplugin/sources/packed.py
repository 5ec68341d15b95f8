"""A Course as bytes and back, so that analysing it again needs neither the files nor a password again."""

import io
import json
from dataclasses import fields
from zipfile import ZipFile

import pandas as pd
import pyarrow as pa

from umplugin.core.course import COLUMNS, Course, completed

_FIELDS = "fields.json"
_COMPRESSED = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)


def pack(course: Course) -> bytes:
    plain = {field.name: getattr(course, field.name) for field in fields(course) if field.name not in COLUMNS}
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        archive.writestr(_FIELDS, json.dumps(plain | {"dropped": {}}, default=int))
        for name in COLUMNS:
            columns = {column: pa.array(values.array) for column, values in getattr(course, name).items()}
            table, sink = pa.table(columns), io.BytesIO()
            with pa.ipc.new_stream(sink, table.schema, options=_COMPRESSED) as stream:
                stream.write_table(table)
            archive.writestr(name, sink.getvalue())
    return packed.getvalue()


def unpack(packed: bytes) -> Course:
    """Without the counts of dropped rows. What an earlier version lacked is filled in."""
    with ZipFile(io.BytesIO(packed)) as archive:
        frames = {
            name: completed(name, _frame(archive.read(name)) if name in archive.namelist() else None)
            for name in COLUMNS
        }
        return Course(**json.loads(archive.read(_FIELDS)) | frames)


def _frame(stream: bytes) -> pd.DataFrame:
    # Arrow's own memory is read-only, which numba would compile for separately.
    return pa.ipc.open_stream(stream).read_all().to_pandas().copy()
