"""Hints that shape the machine code of hot loops. None of them changes a result."""

from typing import Any

from llvmlite import ir
from numba import int64, types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import intrinsic, lower_builtin, models, register_model

from rlevo.jit import compiled_here

compiled_here(__name__)


def _hidden(builder: Any, number: Any) -> Any:
    """`number`, through empty assembly that the optimiser can neither see into nor move."""
    return builder.asm(ir.FunctionType(number.type, [number.type]), "", "=r,0", [number], True)


@intrinsic
def expecting(_: Any, value: Any, guess: Any) -> Any:
    """`value`, through a branch on whether it equals `guess`.

    The processor predicts the branch, and so goes on with the guess before the value is known.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        value, guess = arguments
        result = cgutils.alloca_once_value(builder, value)
        with builder.if_then(builder.icmp_signed("==", value, _hidden(builder, guess))):
            builder.store(_hidden(builder, guess), result)
        return builder.load(result)

    return int64(int64, int64), emit


class _ShortRangeType(types.SimpleIteratorType):
    pass


_short_range = _ShortRangeType("short_range", int64)
_PARTS = [("next", types.EphemeralPointer(int64)), ("stop", int64), ("step", int64)]
register_model(_ShortRangeType)(lambda manager, kind: models.StructModel(manager, kind, _PARTS))


@intrinsic
def short_range(_: Any, start: Any, stop: Any, step: Any) -> Any:
    """An upward `range` without the unrolling that, for a turn or two, costs more than it saves."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        start, stop, step = arguments
        following = cgutils.alloca_once_value(builder, start)
        return cgutils.make_anonymous_struct(builder, [following, stop, step])

    return _short_range(int64, int64, int64), emit


@lower_builtin("iternext", _short_range)
@iternext_impl(RefType.UNTRACKED)
def _next(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    following, stop, step = cgutils.unpack_tuple(builder, arguments[0], 3)
    index = builder.load(following)
    result.set_valid(builder.icmp_signed("<", index, stop))
    # LLVM unrolls a loop with a convergent call only where it knows the number of turns.
    with builder.if_then(result.is_valid()):
        nothing = builder.asm(ir.FunctionType(ir.VoidType(), []), "", "", [], True)
        nothing.attributes.update(["convergent", "readnone", "nounwind"])
    result.yield_(index)
    builder.store(builder.add(index, step, flags=["nsw"]), following)
