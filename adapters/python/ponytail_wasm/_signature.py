"""Keeps a function's type. Left alone, wasmtime reads it from C again at each call, which nearly doubles the time."""

from functools import cache, cached_property
from typing import TypeVar

import wasmtime
from wasmtime import component as wit

T = TypeVar("T")


def pin_signature(function: wit.Func, store: wasmtime.Store) -> wit.FuncType:
    """Changes only this function and its type objects, so other users of wasmtime in the process see nothing."""
    signature = _pin(function.type(store))
    vars(function)["type"] = lambda _: signature
    return signature


def _pin(value: T) -> T:
    if isinstance(value, wit.FuncType | wit.ValType):
        base: type = type(value)
        value.__class__ = _with_kept_properties(base)
    elif isinstance(value, list | tuple):
        for part in value:
            _pin(part)
    return value


@cache
def _with_kept_properties(base: type) -> type:
    kept = {name: _keep(member) for name, member in vars(base).items() if isinstance(member, property)}
    return type(base.__name__, (base,), kept)


def _keep(member: property) -> cached_property[object]:
    return cached_property(lambda self: _pin(member.__get__(self)))
