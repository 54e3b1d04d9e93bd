"""Python's own objects in a kernel that holds the GIL.

Converting a few numbers in Python, there and back, takes ten times as long as a small network.
All that is used of CPython, the flags and Py_buffer too, is in its stable ABI from 3.11 on.
"""

from typing import Any

import numpy as np
from numba import float64, intc, intp, types, ulong, void
from numba.core import cgutils
from numba.extending import NativeValue, box, intrinsic, models, register_model, unbox
from numba.np.arrayobj import populate_array
from numpy.typing import NDArray

from rlevo.jit import fields, inline

Object = Any


class _ObjectType(types.Type):
    """Borrowed as an argument. As a result it is a new reference, or null after an exception."""


OBJECT = _ObjectType("python_object")
register_model(_ObjectType)(models.OpaqueModel)
unbox(_ObjectType)(lambda _, pointer, c: NativeValue(pointer))
box(_ObjectType)(lambda _, pointer, c: pointer)

# A pointer to anything but an object is an `intp`.
_extern = types.ExternalFunction
as_index = _extern("PyLong_AsSsize_t", intp(OBJECT))
_as_float = _extern("PyFloat_AsDouble", float64(OBJECT))
_type_of = _extern("PyObject_Type", OBJECT(OBJECT))
_flags_of = _extern("PyType_GetFlags", ulong(OBJECT))
_length = _extern("PySequence_Size", intp(OBJECT))
_item = _extern("PySequence_GetItem", OBJECT(OBJECT, intp))
_release = _extern("Py_DecRef", void(OBJECT))
_has_buffer = _extern("PyObject_CheckBuffer", intc(OBJECT))
_get_buffer = _extern("PyObject_GetBuffer", intc(OBJECT, intp, intc))
_release_buffer = _extern("PyBuffer_Release", void(intp))
_error = _extern("PyErr_Occurred", intp())
_clear_error = _extern("PyErr_Clear", void())
# Numba's thin wrapper of NumPy: (dimensions, shape, strides, data, type number, item size).
_new_array = _extern("numba_ndarray_new", OBJECT(intc, intp, intp, intp, intc, intc))

_LIST_OR_TUPLE = 1 << 25 | 1 << 26
_WITH_STRIDES_AND_FORMAT = 0x1C
_DOUBLE, _SINGLE = ord("d"), ord("f")
_FLOAT64_NUMBER = np.dtype(np.float64).num
# Py_buffer.
_BUFFER = fields(
    data=np.intp,
    owner=np.intp,
    size=np.intp,
    item_size=np.intp,
    read_only=np.intc,
    dimensions=np.intc,
    format=np.intp,
    shape=np.intp,
    strides=np.intp,
    suboffsets=np.intp,
    internal=np.intp,
)


@inline
def read_numbers(row: Object, into: NDArray[np.float32]) -> bool:
    """Copy a flat list, tuple or array of just the right length. Returns whether it was one."""
    kind = _type_of(row)
    is_plain = _flags_of(kind) & _LIST_OR_TUPLE
    _release(kind)
    is_read = _read_items(row, into) if is_plain else _read_buffer(row, into)
    if not is_read:
        _clear_error()
    return is_read


@inline
def _read_items(row: Object, into: NDArray[np.float32]) -> bool:
    if _length(row) != len(into):
        return False
    for index in range(len(into)):
        item = _item(row, index)
        number = _as_float(item)
        _release(item)
        if number == -1 and _error():
            return False
        into[index] = number
    return True


@inline
def _read_buffer(row: Object, into: NDArray[np.float32]) -> bool:
    room = _scratch()
    if not _has_buffer(row) or _get_buffer(row, room, _WITH_STRIDES_AND_FORMAT):
        return False
    buffer = _at(room, _BUFFER)[0]
    # The arrays of ctypes give no strides, though asked for them.
    is_flat = buffer.dimensions == 1 and buffer.strides != 0
    is_read = is_flat and _at(buffer.shape, np.intp)[0] == len(into)
    if is_read:
        code, stride = _at(buffer.format, np.uint8)[0], _at(buffer.strides, np.intp)[0]
        if code == _DOUBLE:
            _copy(buffer.data, stride, np.float64, into)
        elif code == _SINGLE:
            _copy(buffer.data, stride, np.float32, into)
        else:
            is_read = _read_items(row, into)
    _release_buffer(room)
    return is_read


@inline
def _copy(start: int, stride: int, kind: Any, into: NDArray[np.float32]) -> None:
    for index in range(len(into)):
        into[index] = _at(start + index * stride, kind)[0]


@inline
def new_array(length: int) -> Object:
    """Of float64, not filled. Calling `np.empty` would take as long as all the rest of a call."""
    room = _scratch()
    _at(room, np.intp)[0] = length
    return _new_array(1, room, 0, 0, _FLOAT64_NUMBER, 8)


@intrinsic
def doubles_of(_: Any, array: Any) -> Any:
    """The values of a `new_array`. If there was no memory for it, there are none."""
    result = float64[::1]

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        python = context.get_python_api(builder)
        values = context.make_array(result)(context, builder)
        with builder.if_then(cgutils.is_not_null(builder, arguments[0]), likely=True):
            address = builder.bitcast(values._getpointer(), python.voidptr)
            python.numba_array_adaptor(arguments[0], address)
        return values._getvalue()

    return result(OBJECT), emit


@intrinsic
def call(_: Any, function: Any, first: Any, second: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.get_python_api(builder).call_function_objargs(arguments[0], arguments[1:])

    return OBJECT(OBJECT, OBJECT, OBJECT), emit


@intrinsic
def _at(_: Any, address: Any, kind: Any) -> Any:
    """The one value at an address, as an array. Numba's `carray` needs reference counts."""
    result = types.Array(kind.dtype, 1, "C")

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(result)(context, builder)
        data = builder.inttoptr(arguments[0], array.data.type)
        size = cgutils.intp_t(context.get_abi_sizeof(context.get_data_type(kind.dtype)))
        populate_array(array, data, [cgutils.intp_t(1)], [size], size, meminfo=None)
        return array._getvalue()

    return result(intp, kind), emit


@intrinsic
def _scratch(_: Any) -> Any:
    """Room for a Py_buffer, on the stack of the calling function."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        words = cgutils.alloca_once(builder, cgutils.intp_t, _BUFFER.itemsize // np.intp().itemsize)
        return builder.ptrtoint(words, cgutils.intp_t)

    return intp(), emit
