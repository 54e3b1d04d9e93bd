"""Vectors of 16 float32 lanes for kernels. LLVM maps them to the CPU's own vector registers.

Numba's automatic vectoriser does not keep a sum of 16 lanes in a register across a loop.
"""

import ctypes
import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, float32, int64, types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

from rlevo.jit import inline

LANES = 16

Floats = NDArray[np.float32]
Lanes = Any

_floats = ir.VectorType(ir.FloatType(), LANES)
_ints = ir.VectorType(ir.IntType(32), LANES)


def padded(count: int) -> int:
    """`count`, rounded up to whole vectors."""
    return -(-count // LANES) * LANES


def aligned_zeros(*shape: int) -> Floats:
    """An array that starts on a cache line, so that no vector straddles two."""
    size = math.prod(shape)
    memory = np.zeros(size + LANES, np.float32)
    start = -ctypes.addressof(ctypes.c_char.from_buffer(memory.data)) % 64 // 4
    return memory[start : start + size].reshape(shape)


class _LanesType(types.Type):
    pass


_lanes = _LanesType("lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _floats))


def _call(builder: Any, name: str, result: Any, *arguments: Any, **flags: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, signature, name)
    return builder.call(function, arguments, **flags)


def _spread(builder: Any, scalar: Any) -> Any:
    empty = ir.VectorType(scalar.type, LANES)(ir.Undefined)
    return builder.shuffle_vector(
        builder.insert_element(empty, scalar, _ints.element(0)), empty, _ints(0)
    )


def _address(context: Any, builder: Any, signature: Any, arguments: Any, width: int) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    if config.BOUNDSCHECK:
        for index in (arguments[1], builder.add(arguments[1], arguments[1].type(width - 1))):
            cgutils.do_boundscheck(context, builder, index, array.nitems)
    return builder.gep(array.data, [arguments[1]], inbounds=True)


@intrinsic
def load(_: Any, array: Any, start: Any) -> Any:
    """array[start : start + 16], from a contiguous array."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments, LANES)
        return builder.load(builder.bitcast(address, _floats.as_pointer()), align=4)

    return _lanes(float32[::1], int64), emit


@intrinsic
def store(_: Any, array: Any, start: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments, LANES)
        builder.store(arguments[2], builder.bitcast(address, _floats.as_pointer()), align=4)

    return types.void(float32[::1], int64, _lanes), emit


@intrinsic
def load_one(_: Any, array: Any, index: Any) -> Any:
    """array[index] in every lane."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _spread(builder, builder.load(_address(context, builder, signature, arguments, 1)))

    return _lanes(float32[::1], int64), emit


def _primitive(signature: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make a function that emits instructions callable in kernels, without its first argument."""

    def define(emit: Callable[..., Any]) -> Any:
        def typer(first: Any, second: Any = None, third: Any = None) -> Any:
            return signature

        type_callable(emit)(lambda _: typer)
        lower_builtin(emit, *signature.args)(lambda _, builder, __, values: emit(builder, *values))
        return emit

    return define


def _define_operator(function: Any, instruction: str) -> None:
    type_callable(function)(
        lambda _: lambda left, right: _lanes if left == right == _lanes else None
    )
    lower_builtin(function, _lanes, _lanes)(
        lambda _, builder, __, values: getattr(builder, instruction)(*values)
    )


_define_operator(operator.add, "fadd")
_define_operator(operator.iadd, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.isub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")


@_primitive(_lanes(float32))
def splat(builder: Any, value: Any) -> Any:
    """`value` in every lane."""
    return _spread(builder, value)


@_primitive(_lanes(int64, float32))
def one_hot(builder: Any, lane: Any, value: Any) -> Any:
    """`value` in one lane, and 0 in the others."""
    wanted = _spread(builder, builder.trunc(lane, _ints.element))
    is_wanted = builder.icmp_signed("==", wanted, _ints(list(range(LANES))))
    return builder.select(is_wanted, _spread(builder, value), _floats(0.0))


@intrinsic
def packed(_: Any, numbers: Any) -> Any:
    """A tuple of up to 16 floats in the first lanes, and 0 in the others.

    A vector that was stored lane by lane cannot be loaded until all earlier work has ended.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes = _floats(0.0)
        for lane, number in enumerate(cgutils.unpack_tuple(builder, arguments[0])):
            number = context.cast(builder, number, numbers[lane], float32)
            lanes = builder.insert_element(lanes, number, _ints.element(lane))
        return lanes

    return _lanes(numbers), emit


@_primitive(_lanes(_lanes, _lanes, _lanes))
def multiply_add(builder: Any, left: Any, right: Any, addend: Any) -> Any:
    return _call(builder, "llvm.fmuladd.v16f32", _floats, left, right, addend)


@_primitive(_lanes(_lanes))
def square_root(builder: Any, lanes: Any) -> Any:
    """NaN in the lanes that are negative."""
    return _call(builder, "llvm.sqrt.v16f32", _floats, lanes)


@_primitive(_lanes(_lanes, _lanes))
def at_least(builder: Any, lanes: Any, floor: Any) -> Any:
    """The larger of the two in each lane. NaN gives `floor`."""
    return builder.select(builder.fcmp_ordered(">", lanes, floor), lanes, floor)


@_primitive(_lanes(_lanes, _lanes))
def at_most(builder: Any, lanes: Any, ceiling: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", lanes, ceiling), lanes, ceiling)


@_primitive(_lanes(_lanes, _lanes, _lanes))
def where_positive(builder: Any, condition: Any, lanes: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", condition, _floats(0.0)), lanes, otherwise)


@_primitive(float32(_lanes))
def total(builder: Any, lanes: Any) -> Any:
    name, zero = "llvm.vector.reduce.fadd.v16f32", _floats.element(-0.0)
    return _call(builder, name, _floats.element, zero, lanes, fastmath=("reassoc",))


@_primitive(float32(_lanes))
def highest(builder: Any, lanes: Any) -> Any:
    """The largest of lanes that hold no NaN."""
    name = "llvm.vector.reduce.fmax.v16f32"
    return _call(builder, name, _floats.element, lanes, fastmath=("nnan",))


@_primitive(int64(_lanes, float32))
def find(builder: Any, lanes: Any, value: Any) -> Any:
    """The first lane that equals `value`."""
    matches = builder.fcmp_ordered("==", lanes, _spread(builder, value))
    bits = builder.zext(builder.bitcast(matches, ir.IntType(LANES)), ir.IntType(64))
    return builder.cttz(bits, cgutils.false_bit)


@_primitive(_lanes(_lanes))
def _rounded(builder: Any, lanes: Any) -> Any:
    return _call(builder, "llvm.roundeven.v16f32", _floats, lanes)


@_primitive(_lanes(_lanes))
def _low_bits_as_exponent(builder: Any, lanes: Any) -> Any:
    return builder.bitcast(builder.shl(builder.bitcast(lanes, _ints), _ints(23)), _floats)


# Adding this rounds to a whole number n, and leaves the float32 exponent of 2^(n - 1) in the low
# bits. It is even, so that halves round the same way as in `_rounded`.
_TO_LOW_BITS = 1.5 * 2**23 + 126
# On [-0.5, 0.5], 2^x is (1 + a x + b x^2) / (1 - a x + b x^2), with a relative error under 5e-7.
_A, _B = 0.346571423, 0.039937527


@inline
def sigmoid(sums: Lanes, slope: float) -> Lanes:
    """1 / (1 + exp(-slope * sums)), in few dependent steps: deep networks wait on each."""
    power = sums * splat(-slope / math.log(2))
    whole = _rounded(power)
    rest = power - whole
    # The bound keeps products of the result clear of denormal numbers, which are slow.
    bounded = at_most(at_least(power, splat(-40)), splat(40))
    half_scale = _low_bits_as_exponent(bounded + splat(_TO_LOW_BITS))
    twice_upper = multiply_add(multiply_add(splat(2 * _B), rest, splat(2 * _A)), rest, splat(2))
    lower = multiply_add(multiply_add(splat(_B), rest, splat(-_A)), rest, splat(1))
    return lower / multiply_add(twice_upper, half_scale, lower)
