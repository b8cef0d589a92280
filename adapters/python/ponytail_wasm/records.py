"""The WIT's records, which wit/ documents field by field. Lists are tuples, so every value is immutable."""

from typing import Literal, NamedTuple

Level = Literal["off", "lite", "full", "ultra", "review"]


class Report(NamedTuple):
    text: str
    problems: tuple[str, ...]


class GateConfig(NamedTuple):
    enabled: bool
    promote_on: Literal["either", "tool-call", "assistant-message"]
    include_subagents: bool
    allow_kinds: tuple[str, ...]


class Event(NamedTuple):
    signal: Literal["tool-call", "assistant-message", "compaction", "failed-compaction"]
    seq: float | None = None


class Logged(NamedTuple):
    type: str
    seq: float | None = None
    failed: bool = False


class Phase(NamedTuple):
    boundary: float | None = None
    tool_call: float | None = None
    assistant_message: float | None = None


class Standing(NamedTuple):
    config: GateConfig
    phase: Phase | None
    delegation_depth: int = 0


class Message(NamedTuple):
    id: str | None = None
    kind: str | None = None
    plugin: str | None = None
    snapshot: bool = False
    claimed: bool = False


class Step(NamedTuple):
    claimed: tuple[Message, ...] | None
    messages: tuple[Message, ...]
    held: tuple[Message, ...] = ()


class Plan(NamedTuple):
    send: tuple[int, ...]
    hold: tuple[int, ...]


class Lineage(NamedTuple):
    id: str
    parent: str | None = None


class Scope(NamedTuple):
    harness: str
    memory: Lineage | str | None
    """A file in the state folder, the text that the harness has stored, or None for an unknown session."""
    folder: str | None = None
    subagent: str | None = None
    options: str | None = None


class Command(NamedTuple):
    task: str | None
    status: bool


class Reply(NamedTuple):
    level: Level
    rules: str
    notice: str | None
    badge: str
    command: Command | None
    gate: GateConfig | None
    store: str | None


class Skill(NamedTuple):
    name: str
    description: str
    body: str
    text: str


class RuleFile(NamedTuple):
    path: tuple[str, ...]
    text: str
    shared: bool


class Setting(NamedTuple):
    key: str
    value: str
    source: str


class Problem(NamedTuple):
    message: str
    fix: str


class Inspection(NamedTuple):
    settings: tuple[Setting, ...]
    problems: tuple[Problem, ...]
    sizes: tuple[tuple[str, int], ...]


class Shortcut(NamedTuple):
    file: str
    line: int
    limit: str
    upgrade: str | None
