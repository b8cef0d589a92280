"""One method for each of the component's functions."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, cast

from ._looks import sight
from ._roots import Roots, home_of
from ._sandbox import COMPONENT, LOCK, Fault, Sandbox
from ._values import Arrival, Case, Context, File, Location, Run, Sight, Write
from .records import (
    Event,
    GateConfig,
    Inspection,
    Lineage,
    Logged,
    Phase,
    Plan,
    Reply,
    Report,
    RuleFile,
    Scope,
    Shortcut,
    Skill,
    Standing,
    Step,
)

MOST_ROUNDS = 16
MOST_LOOKS = 64

Files = Iterable[tuple[str, str | Callable[[], str]]]
"""Each file of a repository: its path from the top, with `/`, and its text or a function that reads it if need be."""


class Ponytail:
    """A loaded component, which threads may share.

    An error of the component's own is a ValueError, and a trap is a Fault. `env` and `cwd` say where settings are
    looked for, and default to this process's.
    """

    def __init__(
        self, component: str | os.PathLike[str] = COMPONENT, *, env: Mapping[str, str] | None = None, cwd: str = ""
    ) -> None:
        sandbox = Sandbox(Path(component))
        self.digest = sandbox.digest
        self.env = os.environ if env is None else env
        self.cwd = cwd
        self._call = sandbox.call
        # A call through wasmtime's Python layer is slow. The component is pure and the files' bytes are among its
        # arguments, so a repeated call can reuse its answer.
        self._recall = lru_cache(maxsize=512)(sandbox.call)

    def _drive(self, call: Callable[..., Any], name: str, *arguments: Any, folder: str | None = None) -> Any:
        """The host's loop from wit/files.wit."""
        roots = Roots(self.env, self.cwd, folder)
        variables = tuple((key, self.env[key]) for key in self.env if key.startswith("PONYTAIL_"))
        files: dict[Location, list[File]] = {}
        written: set[Write] = set()
        with LOCK:
            for _ in range(MOST_ROUNDS):
                effects, value = call(
                    name, Context(variables, tuple(file for each in files.values() for file in each)), *arguments
                )
                if effects.reads:
                    files.update((location, roots.read(location, effects.folder)) for location in effects.reads)
                    continue
                for write in effects.writes:
                    if write not in written and (error := roots.write(write)):
                        files[write.location] = [file._replace(write_error=error) for file in files[write.location]]
                        break
                    written.add(write)
                else:
                    if effects.prune:
                        roots.prune(effects.prune)
                    return value
        raise Fault(f"the component gave no answer in {MOST_ROUNDS} rounds")

    # rules

    def rules(self, level: str | None = None, *, subagent: bool = False) -> Report:
        return cast(Report, self._drive(self._recall, "rules.render", level, subagent))

    def default_level(self, level: str | None = None) -> Report:
        return cast(Report, self._drive(self._call, "rules.default-level", level))

    # hook

    def _receive(self, words: tuple[str, ...], payload: str) -> Arrival:
        variables = tuple((name, self.env[name]) for name in self._recall("observe.variables") if name in self.env)
        return cast(Arrival, self._call("observe.receive", Run(words, variables, home_of(self.env)), payload))

    def hook(self, harness: str, event: str, payload: str, *, may_stop: bool = False) -> str:
        """One line of the harness's JSON, or "". A fault is not raised, but kept for `ponytail doctor`."""
        seen: list[Sight] = []

        def respond(name: str, context: Context, arrival: Arrival) -> Any:
            while len(seen) <= MOST_LOOKS:
                effects, looks, text = self._call(name, context, arrival, seen)
                seen.extend(map(sight, looks[:MOST_LOOKS]))
                if effects.reads or not looks:
                    return effects, text
            raise Fault(f"the component asked for more than {MOST_LOOKS} looks")

        try:
            arrival = self._receive((harness, event, *["--may-stop"] * may_stop), payload)
            return cast(str, self._drive(respond, "observe.respond", arrival, folder=arrival.folder))
        except (Fault, OSError) as error:
            with suppress(Fault):
                Roots(self.env, self.cwd).write(Write(Location("state", f"{harness}.error"), f"{event}: {error}"))
            return ""

    def status_line(self, harness: str, payload: str, *, color: bool = False) -> str:
        folder = self._receive((harness,), "").folder
        return cast(str, _unwrap(self._drive(self._call, "hook.status-line", harness, payload, color, folder=folder)))

    # session

    def start(self, scope: Scope) -> Reply:
        return self._turn(self._call, scope, Case("start"))

    def prompt(self, scope: Scope, text: str) -> Reply:
        if self.is_command(text):
            return self._turn(self._call, scope, Case("prompt", text))
        return self._turn(self._recall, scope, Case("prompt", ""))

    def request(self, scope: Scope) -> Reply:
        return self._turn(self._recall, scope, Case("request"))

    def _turn(self, call: Callable[..., Any], scope: Scope, what: Case) -> Reply:
        return cast(Reply, self._drive(call, "session.turn", _tagged(scope), what))

    def without_block(self, scope: Scope, parts: Iterable[str]) -> tuple[str, ...]:
        """The parts of a system prompt without any block from `ponytail export`."""
        return cast(tuple[str, ...], self._drive(self._call, "session.without-block", _tagged(scope), tuple(parts)))

    def relay(self, notice: str) -> str:
        return cast(str, self._call("session.relay", notice))

    def is_command(self, prompt: str) -> bool:
        return cast(bool, self._call("session.is-command", prompt))

    def check_options(self, options: str) -> None:
        if problem := self._call("session.check-options", options):
            raise ValueError(problem)

    # gate

    def configure_gate(self, config: object = None) -> GateConfig:
        return cast(GateConfig, _unwrap(self._call("gate.configure", json.dumps(config))))

    def fold(self, phase: Phase, events: Iterable[Event]) -> Phase:
        return cast(Phase, self._call("gate.fold", phase, events))

    def fold_log(self, phase: Phase, events: Iterable[Logged]) -> Phase:
        return cast(Phase, self._call("gate.fold-log", phase, events))

    def logged_types(self) -> tuple[str, ...]:
        return cast(tuple[str, ...], self._recall("gate.logged-types"))

    def is_open(self, standing: Standing) -> bool:
        return cast(bool, self._call("gate.is-open", standing))

    def filter_contexts(self, standing: Standing, harness: str, names: Iterable[str]) -> tuple[int, ...]:
        return cast(tuple[int, ...], self._call("gate.filter-contexts", standing, harness, names))

    def filter_step(self, standing: Standing, step: Step) -> Plan:
        return cast(Plan, self._call("gate.filter-step", standing, step))

    def describe_gate(self, standing: Standing | None, held: Iterable[tuple[str, int]]) -> str:
        return cast(str, self._call("gate.describe", standing, held))

    def filter_document(self, document: str) -> str:
        return cast(str, _unwrap(self._call("gate.filter-document", document)))

    # setup

    def skills(self) -> tuple[Skill, ...]:
        return cast(tuple[Skill, ...], self._call("setup.skills"))

    def rule_files(self, folder: str, target: str, level: str | None = None) -> tuple[RuleFile, ...]:
        return cast(tuple[RuleFile, ...], _unwrap(self._drive(self._call, "setup.rule-files", folder, target, level)))

    def merge(self, file: RuleFile, existing: bytes | None) -> bytes:
        return cast(bytes, _unwrap(self._call("setup.merge", file, existing)))

    def holds_rules(self, file: bytes) -> bool:
        return cast(bool, self._call("setup.holds-rules", file))

    def inspect(self) -> Inspection:
        return cast(Inspection, self._drive(self._call, "setup.inspect"))

    # scan

    def _notes(self, task: Case, files: Files) -> list[str]:
        wanted = ((path, text) for path, text in files if self._call("scan.wants", task, path))
        return [self._call("scan.note", task, path, text if isinstance(text, str) else text()) for path, text in wanted]

    def debt(self, files: Files, marker: str = "ponytail") -> tuple[Shortcut, ...]:
        return cast(tuple[Shortcut, ...], self._call("scan.shortcuts", self._notes(Case("debt", marker), files)))

    def map(self, files: Files, characters: int = 2000) -> str:
        return cast(str, self._call("scan.name-map", self._notes(Case("names"), files), characters))

    # mcp

    def mcp(self, message: str) -> str | None:
        """The answer to one JSON-RPC message, if it needs one."""
        return cast(str | None, self._drive(self._call, "mcp.answer", message))


def _tagged(scope: Scope) -> Scope:
    tag = "file" if isinstance(scope.memory, Lineage) else "unknown" if scope.memory is None else "stored"
    return scope._replace(memory=cast(Any, Case(tag, scope.memory)))


def _unwrap(result: Case) -> Any:
    if result.tag == "err":
        raise ValueError(result.value)
    return result.value
