"""Arithmetic on sixteen float32 lanes, which LLVM lowers to the CPU at hand.

Each operation is exactly rounded and the order of every sum is fixed here, so the bits do not
depend on the width of the CPU's registers. Memory is named by plain 64-bit byte addresses.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

LANES = 16
LINE = 4 * LANES  # bytes in one set of lanes, and in one cache line

Lanes = Any  # for annotations: the type exists only in compiled code

_intrinsic: Any = intrinsic  # its stubs describe the typing function, not what kernels call
_INT = ir.IntType(32)
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


def aligned_rows(count: int, size: int) -> np.ndarray:
    """A zero matrix whose rows are padded to whole lanes and start on cache lines."""
    width = -(-size // LANES) * LANES
    memory = np.zeros(count * width + LANES, np.float32)
    first = -memory.ctypes.data % LINE // 4
    return memory[first : first + count * width].reshape(count, width)


class _LanesType(types.Type):
    pass


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


_lanes = _LanesType("lanes")


def _operation(signature: Any) -> Callable[[Callable[..., Any]], Any]:
    """Turn a function that emits LLVM code, given a builder, into one that kernels can call."""

    def register(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            result = emit(builder, *arguments)
            return context.get_dummy_value() if result is None else result

        typers: list[Callable[..., Any]] = [
            lambda context, a: (signature, generate),
            lambda context, a, b: (signature, generate),
            lambda context, a, b, c: (signature, generate),
        ]
        return _intrinsic(typers[len(signature.args) - 1])

    return register


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _pick(builder: Any, x: Any, y: Any, lanes: list[int]) -> Any:
    """Choose lanes from x and y laid end to end."""
    return builder.shuffle_vector(x, y, ir.Constant(ir.VectorType(_INT, len(lanes)), lanes))


@_operation(_lanes(types.int64))
def load(builder: Any, address: Any) -> Any:
    return builder.load(builder.inttoptr(address, _VECTOR.as_pointer()), align=4)


@_operation(types.void(types.int64, _lanes))
def store(builder: Any, address: Any, value: Any) -> None:
    builder.store(value, builder.inttoptr(address, _VECTOR.as_pointer()), align=4)


@_operation(types.void(types.int64))
def prefetch(builder: Any, address: Any) -> None:
    """Start fetching a cache line that will be written soon."""
    pointer = builder.inttoptr(address, ir.IntType(8).as_pointer())
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), pointer, _INT(1), _INT(3), _INT(1))


@_operation(_lanes(types.float32))
def splat(builder: Any, value: Any) -> Any:
    """The same number in every lane."""
    first = builder.insert_element(_VECTOR(None), value, _INT(0))
    return _pick(builder, first, first, [0] * LANES)


@_operation(_lanes(_lanes, _lanes))
def add(builder: Any, a: Any, b: Any) -> Any:
    return builder.fadd(a, b)


@_operation(_lanes(_lanes, _lanes))
def subtract(builder: Any, a: Any, b: Any) -> Any:
    return builder.fsub(a, b)


@_operation(_lanes(_lanes, _lanes))
def multiply(builder: Any, a: Any, b: Any) -> Any:
    return builder.fmul(a, b)


@_operation(_lanes(_lanes, _lanes, _lanes))
def fma(builder: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c, rounded once."""
    return _call(builder, f"llvm.fma.v{LANES}f32", _VECTOR, a, b, c)


@_operation(_lanes(_lanes))
def reciprocal(builder: Any, x: Any) -> Any:
    return builder.fdiv(_VECTOR([1.0] * LANES), x)


@_operation(_lanes(_lanes))
def root(builder: Any, x: Any) -> Any:
    return _call(builder, f"llvm.sqrt.v{LANES}f32", _VECTOR, x)


@_operation(_lanes(_lanes, _lanes))
def where_negative(builder: Any, x: Any, replacement: Any) -> Any:
    """x, with its negative lanes replaced. Testing the sign bit makes this one instruction."""
    bits = builder.bitcast(x, ir.VectorType(_INT, LANES))
    return builder.select(builder.icmp_signed("<", bits, bits.type(None)), replacement, x)


@_operation(_lanes(types.boolean, _lanes, _lanes))
def choose(builder: Any, condition: Any, x: Any, otherwise: Any) -> Any:
    return builder.select(condition, x, otherwise)


@_intrinsic
def pointer(context: Any, array: Any) -> Any:
    """An array's memory, to be indexed without the test for negative indices."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return context.make_array(array)(context, builder, arguments[0]).data

    return types.CPointer(array.dtype)(array), generate


@_intrinsic
def after(context: Any, start: Any, count: Any) -> Any:
    """A pointer, moved on by `count` items."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.gep(arguments[0], [arguments[1]])

    return start(start, types.int64), generate


@_operation(_lanes(_lanes, _lanes, _lanes))
def clamp(builder: Any, x: Any, low: Any, high: Any) -> Any:
    """x held between the bounds; NaN becomes `low`."""
    x = builder.select(builder.fcmp_ordered(">", x, low), x, low)
    return builder.select(builder.fcmp_ordered("<", x, high), x, high)


@_operation(types.float32(_lanes, types.int64))
def lane(builder: Any, x: Any, index: Any) -> Any:
    return builder.extract_element(x, index)


@_operation(types.int32(_lanes, types.int64))
def whole_lane(builder: Any, x: Any, index: Any) -> Any:
    """A lane, rounded towards zero."""
    return builder.extract_element(builder.fptosi(x, ir.VectorType(_INT, LANES)), index)


@_operation(_lanes(_lanes))
def whole(builder: Any, x: Any) -> Any:
    """x rounded towards zero, to be stored and read back as int32."""
    return builder.bitcast(builder.fptosi(x, ir.VectorType(_INT, LANES)), _VECTOR)


@_operation(_lanes(_lanes, _lanes))
def fold(builder: Any, x: Any, y: Any) -> Any:
    """The sums of neighbouring lanes: x's eight, then y's. Four rounds total sixteen vectors."""
    even, odd = [*range(0, 2 * LANES, 2)], [*range(1, 2 * LANES, 2)]
    return builder.fadd(_pick(builder, x, y, even), _pick(builder, x, y, odd))


@_operation(_lanes(types.UniTuple(_lanes, 6)))
def totals(builder: Any, six: Any) -> Any:
    """Lane k is the sum of the k-th vector: its upper half added to its lower, four times over."""

    def halve(x: Any, y: Any, lanes: list[int], gap: int) -> Any:
        return builder.fadd(
            _pick(builder, x, y, lanes), _pick(builder, x, y, [k + gap for k in lanes])
        )

    # One addition halves several vectors at once.
    a, b, c, d, e, f = cgutils.unpack_tuple(builder, six)
    eights, fours = [*range(8), *range(16, 24)], [k + k // 4 * 4 for k in range(LANES)]
    twos = [0, 1, 16, 17, 4, 5, 20, 21, 8, 9, 24, 25, 12, 13, 28, 29]
    ab, cd, ef = halve(a, b, eights, 8), halve(c, d, eights, 8), halve(e, f, eights, 8)
    pairs = halve(halve(ab, cd, fours, 4), halve(ef, ef, fours, 4), twos, 2)
    return halve(pairs, pairs, [0, 4, 8, 12, 2, 6, 10, 14] * 2, 1)
