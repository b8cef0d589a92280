"""ponytail.wasm for Python: the component's interfaces, with their file I/O done. The contracts are in wit/."""

from ._api import Ponytail
from ._sandbox import COMPONENT, Fault
from .records import (
    Command,
    Event,
    GateConfig,
    Inspection,
    Lineage,
    Message,
    Phase,
    Plan,
    Problem,
    Reply,
    Report,
    RuleFile,
    Scope,
    Setting,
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
    "Inspection",
    "Lineage",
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
    "Skill",
    "Standing",
    "Step",
]
