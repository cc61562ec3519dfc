"""Lets kernels read dataclasses of flat arrays and numbers. This is plumbing.

Numba's own containers count references, which threads contend for, and are slow to compile. Here a record
is a row of int64 that holds each number, and each array's address and length. The row does not keep the
arrays alive: whoever packs a record holds on to it.
"""

from functools import cache
from typing import Any, TypeAlias, get_type_hints

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing import templates
from numba.extending import lower_getattr_generic, models, register_model
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float32]
Ints: TypeAlias = NDArray[np.int32]
Bytes: TypeAlias = NDArray[np.uint8]
Table: TypeAlias = NDArray[np.int64]

_SLOT = ir.IntType(64)
_TYPES = {
    int: types.int64,
    float: types.float32,
    Floats: types.float32[::1],
    Ints: types.int32[::1],
    Bytes: types.uint8[::1],
}


class Record(types.Type):  # type: ignore[misc]
    def __init__(self, name: str, fields: dict[str, Any]) -> None:
        self.fields = fields
        super().__init__(name)


@cache
def record_type(kind: type) -> Record:
    return Record(kind.__qualname__, {name: _TYPES[hint] for name, hint in get_type_hints(kind).items()})


def pack(record: object) -> Table:
    """The row for one dataclass."""
    slots: list[int] = []
    record_class: type = type(record)
    for name, kind in record_type(record_class).fields.items():
        value = getattr(record, name)
        if isinstance(kind, types.Array):
            assert value.flags.c_contiguous and value.dtype.type.__name__ == kind.dtype.name, name
            slots += [value.ctypes.data, value.size]
        else:
            slots.append(int(_bits(value, kind)))
    return np.array(slots, np.int64)


def pack_columns(kind: type, **columns: ArrayLike) -> Table:
    """The rows for many records that hold only numbers."""
    slots = [_bits(columns[name], field) for name, field in record_type(kind).fields.items()]
    return np.stack(np.broadcast_arrays(*slots), axis=1)


def _bits(value: ArrayLike, kind: Any) -> Table:
    return np.asarray(value, np.float64 if kind == types.float32 else np.int64).view(np.int64)


@register_model(Record)
class _RecordModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, record: Record) -> None:
        super().__init__(manager, record, _SLOT.as_pointer())


@templates.infer_getattr
class _Fields(templates.AttributeTemplate):  # type: ignore[misc]
    key = Record

    def generic_resolve(self, record: Record, name: str) -> Any:
        return record.fields.get(name)


def _read_field(context: Any, builder: Any, record: Record, row: Any, name: str) -> Any:
    earlier = list(record.fields.values())[: list(record.fields).index(name)]
    first = len(earlier) + sum(isinstance(kind, types.Array) for kind in earlier)

    def slot(number: int) -> Any:
        value = builder.load(builder.gep(row, [_SLOT(first + number)]))
        value.set_metadata("invariant.load", builder.module.add_metadata([]))  # may be read once a loop
        return value

    kind = record.fields[name]
    if kind == types.float32:
        return builder.fptrunc(builder.bitcast(slot(0), ir.DoubleType()), ir.FloatType())
    if kind == types.int64:
        return slot(0)
    array = context.make_array(kind)(context, builder)
    size = cgutils.intp_t(kind.dtype.bitwidth // 8)
    data = builder.inttoptr(slot(0), array.data.type)
    context.populate_array(array, data=data, shape=[slot(1)], strides=[size], itemsize=size, meminfo=None)
    return array._getvalue()


lower_getattr_generic(Record)(_read_field)
