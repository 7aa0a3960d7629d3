"""Arithmetic on the vectors that simd.load takes from float32 arrays, 16 numbers at a time."""

import platform
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from everestdb.kernels.simd import Vector, intrinsic

_VECTOR = Vector(32)
LANES = _VECTOR.lanes
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_WORD = ir.IntType(32)
_FLUSH_TO_ZERO = 0x8000


def _lanewise(operation: Callable[..., Any]) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.bitcast(operation(builder, *(builder.bitcast(arg, _FLOATS) for arg in args)), _VECTOR.llvm)

    return intrinsic(lambda _, a, b: (a(a, a), emit))


plus, times = _lanewise(ir.IRBuilder.fadd), _lanewise(ir.IRBuilder.fmul)


@intrinsic
def fill(_: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        one = builder.insert_element(_FLOATS(ir.Undefined), args[0], _WORD(0))
        return builder.bitcast(builder.shuffle_vector(one, one, _VECTOR.llvm([0] * LANES)), _VECTOR.llvm)

    return _VECTOR(types.float32), emit


@intrinsic
def first(_: Any, vector: Any) -> Any:
    return types.float32(vector), lambda c, b, s, args: b.extract_element(b.bitcast(args[0], _FLOATS), _WORD(0))


@intrinsic
def flush_tiny(_: Any, is_on: Any) -> Any:
    """Whether this thread rounds results below 1e-38 to zero. Intel's processors take 100 times as long over them."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        if platform.machine().lower() in ("x86_64", "amd64"):
            word = cgutils.alloca_once(builder, _WORD)
            kind = ir.FunctionType(ir.VoidType(), [word.type])
            read, write = (
                cgutils.get_or_insert_function(builder.module, kind, f"llvm.x86.sse.{verb}mxcsr")
                for verb in ("st", "ld")
            )
            builder.call(read, [word])
            off = builder.and_(builder.load(word), _WORD(~_FLUSH_TO_ZERO))
            builder.store(builder.select(args[0], builder.or_(off, _WORD(_FLUSH_TO_ZERO)), off), word)
            builder.call(write, [word])

    return types.void(types.boolean), emit
