"""Short vectors of float32 as values inside numba kernels.

numba vectorizes long loops only, and the embeddings' rows are short. So these operations are stated as LLVM
vector instructions, which LLVM lowers for any processor. A width is a constant multiple of eight, and
nothing checks bounds.

Vectors take `+`, `-`, `*`, `/`, `>`, `min` and `max`. As in NumPy, a number or a narrower vector is repeated
to the width of the other. A comparison gives ones and zeros.
"""

import math
import operator
from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import cycle, islice
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numpy.typing import DTypeLike, NDArray

kernel: Any = numba.njit(cache=True, nogil=True, error_model="numpy")
inlined = numba.njit(forceinline=True, error_model="numpy", _nrt=False)  # type: ignore[call-overload]
"""For a part of a kernel. It may allocate no array, and so counts no references to those it is given."""
_instruction: Any = extending.intrinsic(prefer_literal=True)

_CACHE_LINE = 64
_FUSED = ("contract",)
_EIGHT = ir.VectorType(ir.FloatType(), 8)
_NEIGHBOURS = (0, 2, 8, 10, 4, 6, 12, 14), (1, 3, 9, 11, 5, 7, 13, 15)
_HALVES = (0, 1, 2, 3, 12, 13, 14, 15), (4, 5, 6, 7, 8, 9, 10, 11)
"""The lanes of two registers that a round of `dots` adds."""


def aligned(shape: tuple[int, ...], dtype: DTypeLike = np.float32) -> NDArray[Any]:
    """An uninitialized array that starts on a cache line, since a vector across two takes two loads.

    NumPy asks for huge pages, and numba does not. Small ones triple the time on a large network.
    """
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.empty(size + _CACHE_LINE, np.uint8)
    return memory[-memory.ctypes.data % _CACHE_LINE :][:size].view(dtype).reshape(shape)


class _Vector(types.Type):
    """Registers of eight. LLVM would take apart one long vector whose width is no power of two."""

    def __init__(self, width: int) -> None:
        super().__init__(f"Vector{width}")
        self.width, self.llvm = width, ir.ArrayType(_EIGHT, width // 8)


extending.register_model(_Vector)(
    lambda manager, kind: extending.models.PrimitiveModel(manager, kind, kind.llvm)
)


def _row(context: Any, builder: Any, signature: Any, values: Any, width: int) -> Any:
    """A pointer to row `values[1]` of the C-ordered array `values[0]`, seen as rows of `width`."""
    array, index = signature.args[:2]
    assert array.layout == "C"
    first = builder.mul(context.cast(builder, values[1], index, types.intp), cgutils.intp_t(width))
    return builder.gep(context.make_array(array)(context, builder, values[0]).data, [first])


def _eights(builder: Any, row: Any, width: int) -> list[Any]:
    """Pointers to each eight numbers of a row."""
    first = builder.bitcast(row, ir.VectorType(row.type.pointee, 8).as_pointer())
    return [builder.gep(first, [cgutils.intp_t(part)]) for part in range(width // 8)]


def _picked(builder: Any, left: Any, right: Any, lanes: Sequence[int]) -> Any:
    return builder.shuffle_vector(left, right, ir.VectorType(cgutils.int32_t, 8)(list(lanes)))


def _repeated(builder: Any, number: Any) -> Any:
    first = builder.insert_element(_EIGHT(None), number, cgutils.int32_t(0))
    return _picked(builder, first, first, [0] * 8)


def _sum(builder: Any, registers: list[Any]) -> Any:
    """A running sum, which fuses with the products that it adds."""
    return reduce(partial(builder.fadd, flags=_FUSED), registers)


@_instruction
def zero(_: Any, width: Any) -> Any:
    kind = _Vector(width.literal_value)
    return kind(width), lambda *_: kind.llvm(None)


@_instruction
def load(_: Any, array: Any, index: Any, width: Any) -> Any:
    """`array.reshape(-1, width)[index]`, of float32 or of unsigned integers."""
    kind = _Vector(width.literal_value)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointers = _eights(builder, _row(context, builder, signature, values, kind.width), kind.width)
        parts = [builder.load(pointer, align=1) for pointer in pointers]
        if array.dtype != types.float32:
            parts = [builder.uitofp(part, _EIGHT) for part in parts]
        return cgutils.pack_array(builder, parts)

    return kind(array, index, width), emit


@_instruction
def load_repeated(_: Any, array: Any, index: Any, count: Any) -> Any:
    """`np.repeat(array.reshape(-1, count)[index], 8)`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        row = _row(context, builder, signature, values, count.literal_value)
        numbers = [builder.load(builder.gep(row, [cgutils.intp_t(at)])) for at in range(count.literal_value)]
        return cgutils.pack_array(builder, [_repeated(builder, number) for number in numbers])

    return _Vector(8 * count.literal_value)(array, index, count), emit


@_instruction
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    """`array.reshape(-1, len(vector))[index] = vector`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        pointers = _eights(builder, _row(context, builder, signature, values, vector.width), vector.width)
        for part, pointer in zip(cgutils.unpack_tuple(builder, values[2]), pointers, strict=True):
            builder.store(part, pointer, align=4)

    return types.void(array, index, vector), emit


@_instruction
def prefetch(_: Any, array: Any, index: Any, width: Any) -> Any:
    """Starts to bring `array.reshape(-1, width)[index]` into the cache."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        start = builder.bitcast(
            _row(context, builder, signature, values, width.literal_value), cgutils.voidptr_t
        )
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for offset in range(0, width.literal_value * array.dtype.bitwidth // 8, _CACHE_LINE):
            builder.call(
                function, [builder.gep(start, [cgutils.intp_t(offset)]), *map(cgutils.int32_t, (0, 3, 1))]
            )

    return types.void(array, index, width), emit


@_instruction
def fold(_: Any, vector: Any) -> Any:
    """`vector.reshape(-1, 8).sum(axis=0)`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return cgutils.pack_array(builder, [_sum(builder, cgutils.unpack_tuple(builder, values[0]))])

    return _Vector(8)(vector), emit


@_instruction
def total(_: Any, vector: Any) -> Any:
    """`vector.sum()`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        sums = _sum(builder, cgutils.unpack_tuple(builder, values[0]))
        for half in 4, 2, 1:
            sums = builder.fadd(sums, _picked(builder, sums, sums, [lane ^ half for lane in range(8)]))
        return builder.extract_element(sums, cgutils.int32_t(0))

    return types.float32(vector), emit


@_instruction
def above(_: Any, vector: Any, least: Any) -> Any:
    """`np.where(vector > least, vector, 0)`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bound, parts = _repeated(builder, values[1]), cgutils.unpack_tuple(builder, values[0])
        kept = [builder.select(builder.fcmp_ordered(">", part, bound), part, _EIGHT(None)) for part in parts]
        return cgutils.pack_array(builder, kept)

    return vector(vector, types.float32), emit


@_instruction
def dots(_: Any, rows: Any, group: Any, count: Any, matrix: Any, vector: Any) -> Any:
    """`matrix[rows.reshape(-1, count)[group]] @ vector` for up to eight rows, and zeros up to eight."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        numbers = _row(context, builder, signature, values, count.literal_value)
        data = context.make_array(matrix)(context, builder, values[3]).data
        sums = [_EIGHT(None)] * 8
        for place in range(count.literal_value):
            row = builder.zext(builder.load(builder.gep(numbers, [cgutils.intp_t(place)])), cgutils.intp_t)
            pointers = _eights(
                builder, builder.gep(data, [builder.mul(row, row.type(vector.width))]), vector.width
            )
            terms = zip(pointers, cgutils.unpack_tuple(builder, values[4]), strict=True)
            sums[place] = _sum(
                builder, [builder.fmul(builder.load(a, align=4), b, flags=_FUSED) for a, b in terms]
            )
        for left, right in _NEIGHBOURS, _NEIGHBOURS, _HALVES:
            pairs = zip(sums[::2], sums[1::2], strict=True)
            sums = [
                builder.fadd(_picked(builder, *two, left), _picked(builder, *two, right)) for two in pairs
            ]
        return cgutils.pack_array(builder, sums)

    return _Vector(8)(rows, group, count, matrix, vector), emit


def _define(operation: Callable[..., Any], instruction: Callable[[Any, Any, Any], Any]) -> None:
    @extending.type_callable(operation)
    def typed(_: Any) -> Any:
        def widest(left: Any, right: Any) -> Any:
            vectors = [kind for kind in (left, right) if isinstance(kind, _Vector)]
            return max(vectors, key=lambda kind: kind.width, default=None)

        return widest

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def registers(value: Any, kind: Any) -> Any:
            if isinstance(kind, _Vector):
                return cycle(cgutils.unpack_tuple(builder, value))
            return cycle([_repeated(builder, context.cast(builder, value, kind, types.float32))])

        results = map(partial(instruction, builder), *map(registers, values, signature.args))
        return cgutils.pack_array(builder, list(islice(results, signature.return_type.width // 8)))

    for kinds in (_Vector, _Vector), (_Vector, types.Number), (types.Number, _Vector):
        extending.lower_builtin(operation, *kinds)(emit)


for _operation in operator.add, operator.iadd:
    _define(_operation, lambda builder, a, b: builder.fadd(a, b, flags=_FUSED))
_define(operator.sub, lambda builder, a, b: builder.fsub(a, b, flags=_FUSED))
_define(operator.mul, lambda builder, a, b: builder.fmul(a, b, flags=_FUSED))
_define(operator.truediv, lambda builder, a, b: builder.fdiv(a, b))
_define(
    operator.gt, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a.type(1), a.type(0))
)
_define(max, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
_define(min, lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
