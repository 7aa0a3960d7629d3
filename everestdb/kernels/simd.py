"""64-byte vectors for numba kernels, as portable LLVM operations: AVX-512, AVX2 or NEON, whichever is at hand.

A vector has the element type of the array it was loaded from. Offsets count elements from the array's start.
Narrower processors split each operation, so results are the same everywhere.
"""

from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import models, register_model

BYTES = 64
TABLE_BYTES = 32
_INDEX = ir.IntType(32)
intrinsic: Callable[[Callable[..., Any]], Any] = extending.intrinsic  # Its own annotations do not allow for calls.


class Vector(types.Type):
    def __init__(self, bits: int) -> None:
        self.bits, self.lanes = bits, 8 * BYTES // bits
        super().__init__(name=f"int{bits}x{self.lanes}")

    @property
    def llvm(self) -> ir.VectorType:
        return ir.VectorType(ir.IntType(self.bits), self.lanes)


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, vector.llvm)


def _pointer(context: Any, builder: Any, signature: Any, args: Any, pointee: ir.Type) -> Any:
    array = context.make_array(signature.args[0])(context, builder, args[0])
    return builder.bitcast(builder.gep(array.data, [args[1]]), pointee.as_pointer())


def _shuffle(builder: Any, first: Any, second: Any, lanes: Sequence[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(_INDEX, len(lanes)), list(lanes)))


def _call(builder: Any, name: str, result: ir.Type, args: Sequence[Any]) -> Any:
    vector = args[0].type
    kind = ir.FunctionType(result, [arg.type for arg in args])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{vector.count}{vector.element}")
    return builder.call(function, args)


@intrinsic
def load(_: Any, array: Any, offset: Any) -> Any:
    vector = Vector(array.dtype.bitwidth)
    return vector(array, types.intp), lambda c, b, s, args: b.load(_pointer(c, b, s, args, vector.llvm), align=1)


@intrinsic
def store(_: Any, array: Any, offset: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _pointer(context, builder, signature, args, value.llvm), align=1)

    return types.void(array, types.intp, value), emit


@intrinsic
def prefetch(_: Any, array: Any, offset: Any) -> Any:
    """Ask for the cache line of an element. It may lie outside the array."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = _pointer(context, builder, signature, args, ir.IntType(8))
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INDEX, _INDEX, _INDEX])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, _INDEX(0), _INDEX(3), _INDEX(1)])  # To be read, soon, as data.

    return types.void(array, types.intp), emit


def _filled(bits: int) -> Any:
    vector = Vector(bits)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        one = builder.insert_element(vector.llvm(ir.Undefined), builder.trunc(args[0], vector.llvm.element), _INDEX(0))
        return _shuffle(builder, one, one, [0] * vector.lanes)

    return intrinsic(lambda _, value: (vector(types.int64), emit))


def _lanewise(name: str) -> Any:
    return intrinsic(lambda _, a, b: (a(a, a), lambda c, builder, s, args: _call(builder, name, a.llvm, args)))


def _rearranged(lanes: Callable[[int], Sequence[int]]) -> Any:
    return intrinsic(
        lambda _, a, b: (a(a, a), lambda c, builder, s, args: _shuffle(builder, args[0], args[1], lanes(a.lanes)))
    )


def _shifted(by: int) -> Any:
    """(before, vector): the vector moved up some lanes, filled with the last lanes of `before`."""
    return _rearranged(lambda n: range(n - by, 2 * n - by))


fill8, fill16 = _filled(8), _filled(16)
add, subtract, maximum = _lanewise("sadd.sat"), _lanewise("ssub.sat"), _lanewise("smax")
shift1, shift2, shift4, shift8, shift16 = (_shifted(by) for by in (1, 2, 4, 8, 16))
zip_low = _rearranged(lambda n: [lane // 2 + n * (lane % 2) for lane in range(n)])
zip_high = _rearranged(lambda n: [(n + lane) // 2 + n * (lane % 2) for lane in range(n)])


@intrinsic
def largest(_: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.sext(_call(builder, "vector.reduce.smax", vector.llvm.element, args), ir.IntType(64))

    return types.int64(vector), emit


@intrinsic
def at_least(_: Any, vector: Any, bar: Any) -> Any:
    """A bit for each lane that reaches the bar."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.bitcast(builder.icmp_signed(">=", *args), ir.IntType(vector.lanes))
        return builder.zext(bits, ir.IntType(64))

    return types.int64(vector, vector), emit


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda c, builder, s, args: builder.cttz(args[0], ir.IntType(1)(0))


def _permute(builder: Any, table: Any, indices: Any) -> Any:
    # LLVM has no variable shuffle, but turns this pattern into vpermb, pshufb or tbl at a native width.
    result = table.type(ir.Undefined)
    for lane in map(_INDEX, range(table.type.count)):
        entry = builder.extract_element(table, builder.extract_element(indices, lane))
        result = builder.insert_element(result, entry, lane)
    return result


@intrinsic
def look_up(_: Any, array: Any, offset: Any, indices: Any) -> Any:
    """array[offset + index] in each lane, for byte indices below 32."""
    features = cpu_target.target_context.codegen().magic_tuple()[2].split(",")
    width = 64 if "+avx512vbmi" in features else 32 if "+avx2" in features else 16

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.VectorType(ir.IntType(8), TABLE_BYTES)
        table = builder.load(_pointer(context, builder, signature, args, kind), align=1)
        parts = []
        for first in range(0, BYTES, width):
            part = _shuffle(builder, args[2], args[2], range(first, first + width))
            if width >= TABLE_BYTES:
                repeated = _shuffle(builder, table, table, [lane % TABLE_BYTES for lane in range(width)])
                parts.append(_permute(builder, repeated, part))
            else:
                within = builder.and_(part, part.type([15] * 16))
                low, high = (
                    _permute(builder, _shuffle(builder, table, table, range(k, k + 16)), within) for k in (0, 16)
                )
                parts.append(builder.select(builder.icmp_signed("==", part, within), low, high))
        while len(parts) > 1:
            parts = [
                _shuffle(builder, a, b, range(2 * a.type.count)) for a, b in zip(parts[::2], parts[1::2], strict=True)
            ]
        return parts[0]

    return indices(array, types.intp, indices), emit
