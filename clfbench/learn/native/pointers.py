"""Pointers, and structures of them, for compiled code.

numba writes some hundred instructions for each slice of an array, and passes an array as seven
values. `p[t]` and `p + k` on a pointer are one instruction each, and so compile several times as
fast. Nothing checks an index, as with numba's arrays, and a negative one does not count from the
end.
"""

import ctypes
import operator
from inspect import get_annotations
from typing import Annotated, Any, ClassVar, TypeAlias, get_args

import numpy as np
from llvmlite import ir
from numba import extending, from_dtype, types
from numba.core.typing.templates import AttributeTemplate

# Python gives a contiguous array of this dtype, and compiled code sees a pointer to its start.
Doubles: TypeAlias = Annotated[Any, np.dtype(np.float64)]
Floats: TypeAlias = Annotated[Any, np.dtype(np.float32)]
Integers: TypeAlias = Annotated[Any, np.dtype(np.int64)]


def intrinsic(definition: Any) -> Any:
    """Define a function for compiled code in LLVM's instructions.

    `definition` is given a context and the arguments' types, and returns a signature and a writer.
    """
    return extending.intrinsic(definition)


class Structure:
    """Annotated fields that compiled code reads and writes. It keeps its arrays alive."""

    fields: ClassVar[dict[str, Any]]
    _layout: ClassVar[type[ctypes.Structure]]
    _memory: ctypes.Structure

    def __init_subclass__(cls) -> None:
        cls.fields = get_annotations(cls)
        members = [(name, c_type(kind)) for name, kind in cls.fields.items()]
        cls._layout = type(cls.__name__, (ctypes.Structure,), {"_fields_": members})

    def __init__(self, **values: Any) -> None:
        self._memory = self._layout()
        for name, value in values.items():
            setattr(self, name, value)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self.fields:
            setattr(self._memory, name, c_value(self.fields[name], value))
        super().__setattr__(name, value)


def c_type(kind: Any) -> Any:
    return {int: ctypes.c_int64, float: ctypes.c_double}.get(kind, ctypes.c_void_p)


def c_value(kind: Any, value: Any) -> Any:
    if kind is int or kind is float:
        return kind(value)
    if isinstance(value, Structure) and type(value) is kind:
        return ctypes.addressof(value._memory)
    if value.dtype != kind.__metadata__[0] or not value.flags.c_contiguous:
        raise TypeError(f"Compiled code needs a contiguous array of {kind.__metadata__[0]}.")
    return address_of(value)


def address_of(array: np.ndarray) -> int:
    if array.size and array.flags.writeable:  # the same, three times as fast
        return ctypes.addressof(ctypes.c_char.from_buffer(array))  # type: ignore[arg-type]
    return array.ctypes.data


def numba_type(kind: Any) -> Any:
    if kind in (int, float, None):
        return {int: types.int64, float: types.float64, None: types.void}[kind]
    if get_args(kind):
        return types.CPointer(from_dtype(kind.__metadata__[0]))
    return _Reference(kind.__name__, {key: numba_type(each) for key, each in kind.fields.items()})


class _Reference(types.Type):
    def __init__(self, name: str, members: dict[str, Any]) -> None:
        self.members = members
        super().__init__(f"{name}Reference")


extending.register_model(_Reference)(extending.models.OpaqueModel)


@extending.infer_getattr
class _Members(AttributeTemplate):
    key = _Reference

    def generic_resolve(self, reference: _Reference, name: str) -> Any:  # type: ignore[override]
        return reference.members.get(name)


def _member(context: Any, builder: Any, reference: _Reference, value: Any, name: str) -> Any:
    """Return a pointer to the named member. Every member takes eight bytes."""
    words = builder.bitcast(value, ir.IntType(64).as_pointer())
    word = builder.gep(words, [ir.IntType(64)(list(reference.members).index(name))])
    return builder.bitcast(word, context.get_value_type(reference.members[name]).as_pointer())


@extending.lower_getattr_generic(_Reference)
def _read(context: Any, builder: Any, reference: _Reference, value: Any, name: str) -> Any:
    return builder.load(_member(context, builder, reference, value, name))


@extending.lower_setattr_generic(_Reference)
def _write(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    reference, given = signature.args
    value = context.cast(builder, values[1], given, reference.members[name])
    builder.store(value, _member(context, builder, reference, values[0], name))


@extending.type_callable(operator.add)
def _type_of_offset(context: Any) -> Any:
    def typer(start: Any, count: Any) -> Any:
        fits = isinstance(start, types.CPointer) and isinstance(count, types.Integer)
        return start if fits else None

    return typer


@extending.lower_builtin(operator.add, types.CPointer, types.Integer)
def _offset(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.gep(values[0], [values[1]])


@intrinsic
def as_doubles(_: Any, start: Any) -> Any:
    def write(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.bitcast(values[0], ir.DoubleType().as_pointer())

    return types.CPointer(types.float64)(start), write


@intrinsic
def call(_: Any, address: Any, arguments: Any) -> Any:
    """Call the routine at `address` with a tuple of arguments, whose types must be its own."""

    def write(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        given = [builder.extract_value(values[1], at) for at in range(len(arguments))]
        function = ir.FunctionType(ir.VoidType(), [each.type for each in given])
        builder.call(builder.inttoptr(values[0], function.as_pointer()), given)
        return context.get_dummy_value()

    return types.void(address, arguments), write
