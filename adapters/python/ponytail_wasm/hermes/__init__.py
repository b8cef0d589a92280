"""The Hermes plugin. Hermes catches and logs what a callback raises, so a fault never fails the turn."""

import threading
from contextvars import ContextVar
from functools import partial
from typing import Any

from ponytail_wasm import COMPONENT, Lineage, Ponytail, Scope

from . import sessions
from .wire import add_to_system

# The gateway handles each message in a task of its own, from our hook to our command.
_sender: ContextVar[tuple[Any, Any] | None] = ContextVar("ponytail_sender", default=None)


class Plugin:
    def __init__(self, ctx: Any) -> None:
        self._ctx = ctx
        self._ponytail = Ponytail()
        self._children: dict[str, tuple[str, str]] = {}
        # A command's task comes back as a message, which the user did not type.
        self._forwarded: str | None = None

    def _scope(self, session_id: str | None) -> Scope:
        parent, role = self._children.get(session_id or "", (None, None))
        memory = Lineage(session_id, parent or sessions.parent(session_id)) if session_id else None
        return Scope("hermes", memory, folder=sessions.folder(), subagent=role)

    def _commanding_session(self) -> str | None:
        """Hermes passes no session to a command, and HERMES_SESSION_ID can be another user's."""
        if sender := _sender.get():
            store, source = sender
            return str(store.get_or_create_session(source).session_id)
        return getattr(getattr(getattr(self._ctx, "_manager", None), "_cli_ref", None), "session_id", None)

    def command(self, arguments: str) -> str | None:
        reply = self._ponytail.prompt(self._scope(self._commanding_session()), f"/ponytail {arguments}")
        task = self._forwarded = reply.command.task if reply.command else None
        return "\n".join(filter(None, [reply.notice, task and self._send(task)])) or None

    def skill_command(self, name: str, arguments: str) -> str | None:
        """A plugin's skills are in no catalogue, so the model is told where this one is."""
        return self._send(f"@{name} {arguments} (load the skill ponytail:{name} and follow it)")

    def _send(self, message: str) -> str | None:
        sent = self._ctx.inject_message(message)
        return None if sent else f"A command cannot start a turn here. Send this as a message: {message}"

    def pre_gateway_dispatch(self, event: Any, session_store: Any, **_: Any) -> None:
        """This runs before the gateway's access check, so it only notes the sender. Commands run after it."""
        _sender.set((session_store, event.source))

    def pre_llm_call(self, session_id: str = "", user_message: Any = "", **_: Any) -> dict[str, str] | None:
        if _is_side_request() or not isinstance(user_message, str):
            return None
        if user_message == self._forwarded:
            self._forwarded = None
            return None
        notice = self._ponytail.prompt(self._scope(session_id), user_message).notice
        # Hermes gives this hook no way to the user but through the model.
        return {"context": self._ponytail.relay(notice)} if notice else None

    def subagent_start(self, parent_session_id: str, child_session_id: str, child_role: str = "", **_: Any) -> None:
        self._children[child_session_id] = (parent_session_id, child_role or "")

    def subagent_stop(self, child_session_id: str = "", **_: Any) -> None:
        self._children.pop(child_session_id, None)

    def llm_request(
        self, request: dict[str, Any], session_id: str = "", api_mode: str = "", **_: Any
    ) -> dict[str, Any] | None:
        """Middleware, because text returned by a hook would be replayed on every later turn."""
        rules = "" if _is_side_request() else self._ponytail.request(self._scope(session_id)).rules
        if not rules:
            return None
        add_to_system(request, api_mode, rules)
        return {"request": request}

    def register(self) -> None:
        self._ctx.register_middleware("llm_request", self.llm_request)
        for hook in self.pre_gateway_dispatch, self.pre_llm_call, self.subagent_start, self.subagent_stop:
            self._ctx.register_hook(hook.__name__, hook)
        self._ctx.register_command(
            "ponytail", self.command, description="Show or switch the ponytail level", args_hint="[lite|full|ultra|off]"
        )
        for skill in self._ponytail.skills():
            self._ctx.register_skill(skill.name, COMPONENT.parent / "skills" / skill.name / "SKILL.md")
            self._ctx.register_command(
                skill.name, partial(self.skill_command, skill.name), description=skill.description
            )


def _is_side_request() -> bool:
    """The background skill review runs under the session's own id."""
    return threading.current_thread().name == "bg-review"


def register(ctx: Any) -> None:
    Plugin(ctx).register()
