"""Runs the component with fuel, a memory cap and no capability."""

import hashlib
import os
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

import wasmtime
from wasmtime import component as wit

from ._signature import pin_signature
from ._values import Convert, converter

COMPONENT = Path(__file__).with_name("ponytail.wasm")
"""The component that this package carries."""

FUEL = 10_000_000_000
MEMORY = 512 << 20

# One for the process. A fork waits for it, since the child would get an instance that is in the middle of a call.
LOCK = threading.RLock()
_FIRST_PROCESS = os.getpid()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=LOCK.acquire, after_in_parent=LOCK.release, after_in_child=LOCK.release)


class Fault(RuntimeError):
    """The component trapped or broke its contract. The next call gets a fresh instance."""


class Sandbox:
    def __init__(self, path: Path) -> None:
        config = wasmtime.Config()
        config.consume_fuel = True
        # The default reserves 4 GiB of address space, which fails under `ulimit -v`.
        config.memory_reservation = 0
        config.memory_reservation_for_growth = 16 << 20
        # Compiling takes far longer than all the calls. So do it quickly, and keep the result if there is a folder.
        config.cranelift_opt_level = "none"
        config.cranelift_flag_set("regalloc_algorithm", "single_pass")
        # A fork has none of the threads that its parent compiled with.
        config.parallel_compilation = os.getpid() == _FIRST_PROCESS
        with suppress(wasmtime.WasmtimeError):
            config.cache = True
        self._engine = wasmtime.Engine(config)
        code = path.read_bytes()
        self.digest = f"sha256:{hashlib.sha256(code).hexdigest()}"
        try:
            with LOCK:
                self._component = wit.Component(self._engine, code)
        except wasmtime.WasmtimeError as error:
            raise ValueError(f"{path} is not a WebAssembly component: {error}") from error
        self._linker = wit.Linker(self._engine)
        self._linker.define_unknown_imports_as_traps(self._component)
        self._instantiate()

    def _instantiate(self) -> None:
        self._store = wasmtime.Store(self._engine)
        self._store.set_limits(memory_size=MEMORY)
        self._store.set_fuel(FUEL)
        self._instance = self._linker.instantiate(self._store, self._component)
        self._functions: dict[str, tuple[wit.Func, list[Convert], Convert]] = {}

    def _look_up(self, name: str) -> tuple[wit.Func, list[Convert], Convert]:
        interface, function = name.split(".")
        parent = self._component.get_export_index(f"ponytail:core/{interface}@1.1.0")
        index = parent and self._component.get_export_index(function, parent)
        found = index and self._instance.get_func(self._store, index)
        if not found:
            raise Fault(f"the component does not export {name}")
        kind = pin_signature(found, self._store)
        return found, [converter(parameter, True) for _, parameter in kind.params], converter(kind.result, False)

    def call(self, name: str, *arguments: Any) -> Any:
        """Calls `interface.function`."""
        with LOCK:
            if name not in self._functions:
                self._functions[name] = self._look_up(name)
            function, lowerers, lift = self._functions[name]
            lowered = [lower(argument) for lower, argument in zip(lowerers, arguments, strict=True)]
            try:
                self._store.set_fuel(FUEL)
                return lift(function(self._store, *lowered))
            except (wasmtime.WasmtimeError, wasmtime.Trap) as error:
                self._instantiate()
                raise Fault(f"{name}: {error}") from error
