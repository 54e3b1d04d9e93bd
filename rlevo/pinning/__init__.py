"""Hands a tuple of arrays to kernels once, for Python code that calls them at every step.

Unpacking the arrays anew would take longer than running a small network.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba import types
from numba.extending import NativeValue, intrinsic, models, register_model, unbox

from rlevo.jit import compiled_here, kernel
from rlevo.pinning.objects import OBJECT

compiled_here(__name__)

_ROOM_BYTES = 4096

_code: dict[tuple[Callable[..., Any], type], Callable[..., Any]] = {}


class _HandleType(types.Type):
    """The address of a value of a known type. In Python it is a plain int."""

    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(f"handle({target})")


register_model(_HandleType)(models.OpaqueModel)
unbox(_HandleType)(lambda _, number, c: NativeValue(c.pyapi.long_as_voidptr(number)))


class Pinned:
    """`handle` stands for `value` as long as this object lives.

    All values of one NamedTuple class must have fields of the same types.
    """

    def __init__(self, value: Any) -> None:
        self.value = value
        self._room = np.empty(_ROOM_BYTES // 8, np.int64)
        self.handle: int = _pin(self._room, value)

    def code(self, function: Any, *kinds: Any) -> Callable[..., Any]:
        """A kernel that takes the handle, and then arguments of these Numba types, unchecked."""
        key = function, type(self.value)
        if key not in _code:
            dispatcher = function.dispatcher_for((self.value,))
            # Python's objects may be touched only with the GIL.
            dispatcher.targetoptions["nogil"] = OBJECT not in kinds
            _code[key] = dispatcher.compile((_HandleType(numba.typeof(self.value)), *kinds))
        return _code[key]


@intrinsic
def unpinned(_: Any, handle: Any) -> Any:
    """The value, in a kernel that does not allocate."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        layout = context.get_value_type(handle.target)
        return builder.load(builder.bitcast(arguments[0], layout.as_pointer()))

    return handle.target(handle), emit


@intrinsic
def _copy_into(_: Any, room: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        if context.get_abi_sizeof(arguments[1].type) > _ROOM_BYTES:
            raise ValueError(f"{value} is too large to pin")
        start = context.make_array(room)(context, builder, arguments[0]).data
        builder.store(arguments[1], builder.bitcast(start, arguments[1].type.as_pointer()))
        return builder.ptrtoint(start, context.get_value_type(types.int64))

    return types.int64(room, value), emit


@kernel
def _pin(room: Any, value: Any) -> int:
    return _copy_into(room, value)
