"""Vectors that live in registers. This is plumbing: a reader of the kernels needs only the docstrings.

Left to itself, LLVM keeps a loop's sums in memory. A `Tile` is a few rows of a few floats that it keeps in
registers, on any processor; a vector is a tile of one row. Tiles take + - * / and > as NumPy arrays do:
a number stands for every element, a vector for every row, and a tuple of numbers for a column.
Arrays are flat, and nothing checks an index unless NUMBA_BOUNDSCHECK is set.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing import templates
from numba.extending import lower_builtin, models, register_model

from melonink.engine.jit import LANES

Vector: TypeAlias = Any
_FLOAT, _INT = ir.FloatType(), ir.IntType(32)


class Tile(types.Type):  # type: ignore[misc]
    def __init__(self, rows: int = 1, width: int = LANES) -> None:
        self.rows, self.width = rows, width
        super().__init__(f"Tile({rows}, {width})")


@register_model(Tile)
class _TileModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, tile: Tile) -> None:
        super().__init__(manager, tile, ir.ArrayType(ir.VectorType(_FLOAT, tile.width), tile.rows))


class Emitter:
    """Writes the LLVM instructions of one call."""

    def __init__(self, context: Any, builder: Any, signature: Any, values: Any) -> None:
        self.context, self.builder, self.result = context, builder, signature.return_type
        self.types, self.values = signature.args, values

    def integer(self, argument: int) -> Any:
        return self.context.cast(self.builder, self.values[argument], self.types[argument], types.intp)

    def array(self, argument: int) -> Any:
        return self.context.make_array(self.types[argument])(
            self.context, self.builder, self.values[argument]
        )

    def pointer(self, *offsets: Any, width: int = 0, argument: int = 0) -> Any:
        """The place, in an argument that is an array, of one element or of a vector of this width."""
        array = self.array(argument)
        pointer, index = array.data, cgutils.intp_t(0)
        for offset in offsets:  # one at a time, so that LLVM can hoist the first out of a loop
            pointer, index = self.builder.gep(pointer, [offset]), self.builder.add(index, offset)
        if numba.config.BOUNDSCHECK:
            for end in (index, self.builder.add(index, index.type(max(width - 1, 0)))):
                cgutils.do_boundscheck(self.context, self.builder, end, array.nitems)
        if width:  # keeps LLVM from unrolling the loop around it, which would spill a tile's registers
            intrinsic(self.builder, "sideeffect", ir.VoidType(), attrs=["convergent"])
        element = self.context.get_data_type(self.types[argument].dtype)
        return self.builder.bitcast(pointer, ir.VectorType(element, width).as_pointer()) if width else pointer

    def items(self, argument: int) -> Any:
        return cgutils.unpack_tuple(self.builder, self.values[argument])

    def rows(self, argument: int, tile: Tile) -> list[Any]:
        """An argument as the rows of a tile."""
        kind, value = self.types[argument], self.values[argument]
        if isinstance(kind, Tile):
            return [self.builder.extract_value(value, row % kind.rows) for row in range(tile.rows)]
        if isinstance(kind, types.UniTuple):
            return [self._splat(number, tile.width) for number in self.items(argument)]
        return [
            self._splat(self.context.cast(self.builder, value, kind, types.float32), tile.width)
        ] * tile.rows

    def each_row(self, combine: Callable[..., Any]) -> Any:
        operands = [self.rows(argument, self.result) for argument in range(len(self.values))]
        return self.pack([combine(self.builder, *row) for row in zip(*operands, strict=True)])

    def pack(self, items: list[Any]) -> Any:
        return cgutils.pack_array(self.builder, items)

    def _splat(self, number: Any, width: int) -> Any:
        first = self.builder.insert_element(ir.VectorType(_FLOAT, width)(None), number, _INT(0))
        return self.builder.shuffle_vector(first, first, ir.VectorType(_INT, width)(None))


def primitive(result: Callable[..., Any], symbol: Any = None) -> Callable[[Callable[..., Any]], Any]:
    """Make `emit(Emitter)` a function for kernels. `result` maps its arguments' types to its own."""

    def register(emit: Callable[[Emitter], Any]) -> Any:
        function = symbol or emit

        class Typing(templates.AbstractTemplate):  # type: ignore[misc]
            key, prefer_literal = function, symbol is None

            def generic(self, arguments: Any, keywords: Any) -> Any:
                returned = result(*arguments)
                return None if returned is None else returned(*arguments)

        def lower(context: Any, *call: Any) -> Any:
            return emit(Emitter(context, *call)) or context.get_dummy_value()

        templates.infer_global(function, types.Function(Typing))
        forms = [(Tile, Tile), (Tile, types.Number), (types.Number, Tile), (types.UniTuple, Tile)]
        for form in forms if symbol else [(types.VarArg(types.Any),)]:
            lower_builtin(function, *form)(lower)
        return emit

    return register


def _largest(*operands: Any) -> Tile | None:
    tiles = [operand for operand in operands if isinstance(operand, Tile)]
    columns = [operand.count for operand in operands if isinstance(operand, types.UniTuple)]
    return Tile(max([tile.rows for tile in tiles] + columns), tiles[0].width) if tiles else None


def _elementwise(combine: Callable[..., Any], *keys: Any) -> Any:
    for key in keys or [None]:
        function = primitive(_largest, key)(lambda call: call.each_row(combine))
    return function


def intrinsic(builder: Any, name: str, result: Any, *arguments: Any, **options: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}")
    return builder.call(function, arguments, **options)


def _math(name: str, builder: Any, x: Any) -> Any:
    return intrinsic(builder, f"{name}.v{x.type.count}f32", x.type, x)


def _compare(symbol: str, builder: Any, a: Any, b: Any) -> Any:
    return builder.uitofp(builder.fcmp_ordered(symbol, a, b), a.type)


def _power_of_two(builder: Any, exponent: Any) -> Any:
    integers = ir.VectorType(_INT, exponent.type.count)
    biased = builder.add(builder.fptosi(exponent, integers), integers([127] * integers.count))
    return builder.bitcast(builder.shl(biased, integers([23] * integers.count)), exponent.type)


_elementwise(ir.IRBuilder.fadd, operator.add, operator.iadd)
_elementwise(ir.IRBuilder.fsub, operator.sub, operator.isub)
_elementwise(ir.IRBuilder.fmul, operator.mul, operator.imul)
_elementwise(ir.IRBuilder.fdiv, operator.truediv)
for _symbol, _key in ((">", operator.gt), ("<", operator.lt), ("==", operator.eq)):
    _elementwise(partial(_compare, _symbol), _key)
where = _elementwise(
    lambda builder, test, a, b: builder.select(builder.fcmp_ordered("!=", test, test.type(None)), a, b)
)
sqrt = _elementwise(partial(_math, "sqrt"))
floor = _elementwise(partial(_math, "floor"))
absolute = _elementwise(partial(_math, "fabs"))
power_of_two = _elementwise(_power_of_two)


@primitive(lambda *shape: Tile(*(side.literal_value for side in shape)))
def zeros(call: Emitter) -> Any:
    """zeros() is a vector of zeros, and zeros(rows, width) a tile of them."""
    return call.context.get_constant_null(call.result)


@primitive(lambda array, index, like=None: Tile(1, like.width if like else LANES))
def load(call: Emitter) -> Any:
    """load(array, i) is array[i : i + LANES]; load(array, i, tile) is as wide as the tile. Bytes convert."""
    row = call.builder.load(call.pointer(call.integer(1), width=call.result.width), align=1)
    floats = ir.VectorType(_FLOAT, call.result.width)
    return call.pack([row if row.type == floats else call.builder.uitofp(row, floats)])


@primitive(lambda array, index, value: types.void)
def store(call: Emitter) -> None:
    """store(array, i, vector) sets array[i : i + LANES]."""
    call.builder.store(call.rows(2, Tile())[0], call.pointer(call.integer(1), width=LANES), align=1)


@primitive(lambda array, index: types.void)
def prefetch(call: Emitter) -> None:
    """prefetch(array, i) asks for array[i] to be brought into the cache, and does not wait for it."""
    place = call.builder.bitcast(call.pointer(call.integer(1)), cgutils.voidptr_t)
    intrinsic(call.builder, "prefetch.p0", ir.VoidType(), place, _INT(0), _INT(2), _INT(1))


@primitive(lambda array, index: array.dtype)
def at(call: Emitter) -> Any:
    """at(array, i) is array[i], without the test for a negative index."""
    return call.builder.load(call.pointer(call.integer(1)))


@primitive(lambda array, index, value: types.void)
def put(call: Emitter) -> None:
    """put(array, i, value) sets array[i], without the test for a negative index."""
    value = call.context.cast(call.builder, call.values[2], call.types[2], call.types[0].dtype)
    call.builder.store(value, call.pointer(call.integer(1)))


@primitive(lambda table, first, tile: types.UniTuple(types.intp, tile.rows))
def pick(call: Emitter) -> Any:
    """pick(table, first, tile) is an entry for each row of the tile. Past the end, the last repeats."""
    builder, first = call.builder, call.integer(1)
    last = builder.sub(call.array(0).nitems, first.type(1))
    indices = [builder.add(first, first.type(row)) for row in range(call.result.count)]
    clamped = [builder.select(builder.icmp_signed("<", index, last), index, last) for index in indices]
    return call.pack([builder.sext(builder.load(call.pointer(index)), first.type) for index in clamped])


@primitive(lambda array, rows, offset: types.UniTuple(types.float32, rows.count))
def load_column(call: Emitter) -> Any:
    """load_column(array, rows, offset) is array[row + offset] for each of the picked rows."""
    return call.pack([call.builder.load(call.pointer(row, call.integer(2))) for row in call.items(1)])


@primitive(lambda array, rows, offset: Tile(rows.count))
def load_rows(call: Emitter) -> Any:
    """load_rows(array, rows, offset) is the tile of the vectors at row + offset."""
    pointers = [call.pointer(row, call.integer(2), width=LANES) for row in call.items(1)]
    return call.pack([call.builder.load(pointer, align=1) for pointer in pointers])


@primitive(lambda array, rows, offset, tile: types.void)
def store_rows(call: Emitter) -> None:
    """store_rows(array, rows, offset, tile) puts the tile's vectors at row + offset."""
    for row, vector in zip(call.items(1), call.rows(3, call.types[3]), strict=True):
        call.builder.store(vector, call.pointer(row, call.integer(2), width=LANES), align=1)


@primitive(lambda array, rows, offset, tile, count: types.void)
def add_rows(call: Emitter) -> None:
    """add_rows(array, rows, offset, tile, count) adds the tile's first `count` rows at row + offset."""
    builder, tile, count = call.builder, call.types[3], call.integer(4)
    for number, (row, vector) in enumerate(zip(call.items(1), call.rows(3, tile), strict=True)):
        with builder.if_then(builder.icmp_signed("<", count.type(number), count), likely=True):
            pointer = call.pointer(row, call.integer(2), width=tile.width)
            result = builder.fadd(builder.load(pointer, align=1), vector, flags=["contract"])
            builder.store(result, pointer, align=1)
