"""Converts between our tuples and wasmtime's dynamic values, since wasmtime has no bindings generator for Python."""

from collections.abc import Callable
from typing import Any, NamedTuple

from wasmtime import component as wit

from . import records


class Case(NamedTuple):
    """One case of a variant or a result."""

    tag: str
    value: Any = None


class Location(NamedTuple):
    root: str
    name: str


class File(NamedTuple):
    location: Location
    path: str
    contents: Case
    age_days: int = 0
    write_error: str | None = None


class Context(NamedTuple):
    variables: tuple[tuple[str, str], ...]
    files: tuple[File, ...]


class Write(NamedTuple):
    location: Location
    text: str | None


class Prune(NamedTuple):
    suffix: str
    days: int


class Effects(NamedTuple):
    folder: str | None
    reads: tuple[Location, ...]
    writes: tuple[Write, ...]
    prune: Prune | None


class Run(NamedTuple):
    arguments: tuple[str, ...]
    variables: tuple[tuple[str, str], ...]
    home: str | None
    program: str | None = None


class Arrival(NamedTuple):
    harness: str
    folder: str | None
    digest: str


class Span(NamedTuple):
    start: int
    end: int | None
    most: int


class Search(NamedTuple):
    ending: str
    depth: int


class Look(NamedTuple):
    path: str
    span: Span | None
    search: Search | None


class Lines(NamedTuple):
    text: str
    start: int
    end: int
    size: int


class Listing(NamedTuple):
    files: tuple[tuple[str, int], ...]
    now: int


class Sight(NamedTuple):
    look: Look
    lines: Lines | None = None
    listing: Listing | None = None


# WIT's records are structural: their fields are all that identifies them.
_RECORDS = {kind._fields: kind for kind in [*vars(records).values(), *globals().values()] if hasattr(kind, "_fields")}

Convert = Callable[[Any], Any]


def converter(kind: Any, inward: bool) -> Convert:
    """Converts values of one WIT type, going into the guest or coming out."""
    if isinstance(kind, wit.RecordType):
        fields = [(name, name.replace("-", "_"), converter(field, inward)) for name, field in kind.fields]
        if inward:
            return lambda value: _record({name: each(getattr(value, ours)) for name, ours, each in fields})
        record = _RECORDS[tuple(ours for _, ours, _ in fields)]
        return lambda value: record(*(each(getattr(value, name)) for name, _, each in fields))
    if isinstance(kind, wit.ListType) and not isinstance(kind.element, wit.U8):
        item = converter(kind.element, inward)
        return lambda value: (list if inward else tuple)(map(item, value))
    if isinstance(kind, wit.TupleType):
        items = [converter(element, inward) for element in kind.elements]
        return lambda value: tuple(each(part) for each, part in zip(items, value, strict=True))
    if isinstance(kind, wit.OptionType):
        some = converter(kind.payload, inward)
        return lambda value: None if value is None else some(value)
    if isinstance(kind, wit.ResultType):
        ok = converter(kind.ok, inward)
        return lambda value: _result(value, ok)
    if isinstance(kind, wit.VariantType):
        # wasmtime wants a tag only where two cases have the same Python type.
        cases = {name: converter(payload, inward) for name, payload in kind.cases}
        tagged = kind._tagged()
        return lambda case: (
            wit.Variant(case.tag, cases[case.tag](case.value)) if tagged else cases[case.tag](case.value)
        )
    if isinstance(kind, wit.String) and inward:
        # A lone surrogate has no UTF-8 form.
        return lambda value: value.encode(errors="replace").decode()
    return float if isinstance(kind, wit.F64) else lambda value: value


def _record(fields: dict[str, Any]) -> wit.Record:
    record = wit.Record()
    vars(record).update(fields)
    return record


def _result(value: Any, ok: Convert) -> Case:
    if not isinstance(value, wit.Variant):
        value = wit.Variant("err" if isinstance(value, str) else "ok", value)
    return Case(value.tag, ok(value.payload) if value.tag == "ok" else value.payload)
