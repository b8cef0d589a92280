"""One session's gate, for a harness of any shape."""

import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any, Self, TypeVar

from ._api import Ponytail
from .records import Event, Logged, Message, Phase, Standing, Step

Json = Mapping[str, Any]
Part = TypeVar("Part", bound=Json)


class GateSession:
    """Messages and events are mappings in DeepSeek Harness's shapes. An event may also be an `Event`.

    `config` has the keys of the `gate` setting, and a bad one raises ValueError. `saved` is from `save`.
    """

    def __init__(
        self, ponytail: Ponytail, config: object = None, *, delegation_depth: int = 0, saved: str = ""
    ) -> None:
        state = json.loads(saved or "{}")
        phase = Phase(*map(state.get("phase", {}).get, _SAVED_PHASE))
        self._ponytail = ponytail
        self._standing = Standing(ponytail.configure_gate(config), phase, delegation_depth)
        self.held: list[Json] = state.get("held", [])
        """The messages that wait for the gate to open."""

    @property
    def is_open(self) -> bool:
        return self._ponytail.is_open(self._standing)

    def feed(self, events: Iterable[Json | Event]) -> Self:
        """Takes the session's events, old or new, in batches of any size."""
        phase, types = self._standing.phase or Phase(), self._ponytail.logged_types()
        for _, run in groupby(events, lambda event: isinstance(event, Event)):
            batch = list(run)
            phase = self._ponytail.fold(phase, [event for event in batch if isinstance(event, Event)])
            logged = [_logged(event) for event in batch if not isinstance(event, Event) and event.get("type") in types]
            phase = self._ponytail.fold_log(phase, logged)
        self._standing = self._standing._replace(phase=phase)
        return self

    def filter_contexts(self, contexts: Sequence[Part], harness: str = "") -> list[Part]:
        """The parts of the system prompt to send."""
        names = [str(part.get("name")) for part in contexts]
        return [contexts[at] for at in self._ponytail.filter_contexts(self._standing, harness, names)]

    def filter_step(self, messages: Sequence[Json], claimed: Sequence[Json] | None) -> list[Json]:
        """The messages to send, with any that were held. `claimed` are those that the user sent for this step."""
        same = {id(message) for message in claimed or ()}
        step = Step(
            None if claimed is None else tuple(map(_outline, claimed)),
            tuple(_outline(message, id(message) in same) for message in messages),
            tuple(map(_outline, self.held)),
        )
        plan, everything = self._ponytail.filter_step(self._standing, step), [*messages, *self.held]
        self.held = [everything[at] for at in plan.hold]
        return [everything[at] for at in plan.send]

    def describe(self) -> str:
        """A line for the user."""
        sizes = [(_outline(it).kind or "unknown", len(json.dumps(it.get("content", "")))) for it in self.held]
        return self._ponytail.describe_gate(self._standing, sizes)

    def save(self) -> str:
        """JSON, with the held messages in it. The JS library reads it too."""
        phase = zip(_SAVED_PHASE, self._standing.phase or Phase(), strict=True)
        return json.dumps({"phase": {key: value for key, value in phase if value is not None}, "held": self.held})


_SAVED_PHASE = ("boundary", "toolCall", "assistantMessage")


def _logged(event: Json) -> Logged:
    seq, data = event.get("seq"), event.get("data")
    failed = isinstance(data, Mapping) and data.get("error") is not None
    return Logged(event["type"], seq if isinstance(seq, int | float) else None, failed)


def _outline(message: Json, claimed: bool = False) -> Message:
    source = message.get("source") or {}
    identity, kind, plugin = (
        None if it is None else str(it) for it in (message.get("id"), source.get("kind"), source.get("plugin"))
    )
    return Message(identity, kind, plugin, source.get("form") == "snapshot", claimed)
