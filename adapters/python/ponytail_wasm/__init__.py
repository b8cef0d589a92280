"""ponytail.wasm for Python: the component's interfaces, with their file I/O done. The contracts are in wit/."""

from ._api import Ponytail
from ._gate import GateSession
from ._sandbox import COMPONENT, Fault
from .records import (
    Command,
    Event,
    GateConfig,
    Inspection,
    Lineage,
    Logged,
    Message,
    Phase,
    Plan,
    Problem,
    Reply,
    Report,
    RuleFile,
    Scope,
    Setting,
    Shortcut,
    Skill,
    Standing,
    Step,
)

__all__ = [
    "COMPONENT",
    "Command",
    "Event",
    "Fault",
    "GateConfig",
    "GateSession",
    "Inspection",
    "Lineage",
    "Logged",
    "Message",
    "Phase",
    "Plan",
    "Ponytail",
    "Problem",
    "Reply",
    "Report",
    "RuleFile",
    "Scope",
    "Setting",
    "Shortcut",
    "Skill",
    "Standing",
    "Step",
]
