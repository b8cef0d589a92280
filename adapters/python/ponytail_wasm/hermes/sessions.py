"""What Hermes knows of a session, and passes to no hook."""

import os
from contextlib import closing, suppress
from functools import lru_cache
from importlib import import_module


def folder() -> str | None:
    """The session's own. One process of the TUI or the gateway serves sessions in many folders."""
    with suppress(Exception):
        return str(import_module("agent.runtime_cwd").resolve_agent_cwd())
    return os.environ.get("TERMINAL_CWD")


@lru_cache(maxsize=1000)
def parent(session_id: str) -> str | None:
    """The session that this one was branched from, or continues after a compression."""
    with suppress(Exception), closing(import_module("hermes_state").SessionDB(read_only=True)) as database:
        return str(database.get_session(session_id)["parent_session_id"] or "") or None
    return None
