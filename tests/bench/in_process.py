"""Times the Python package inside a process. Run by scripts/bench."""

import os
import statistics
import subprocess
import sys
import tempfile
import timeit
from pathlib import Path

from ponytail_wasm import Lineage, Ponytail, Scope

LOAD = """
import time
start = time.perf_counter()
import ponytail_wasm
ponytail_wasm.Ponytail().rules()
print(time.perf_counter() - start)
"""


def show(name, seconds):
    print(f"{name:52}{statistics.median(seconds) * 1000:9.3f} ms")


def load(home):
    return float(
        subprocess.check_output(
            [sys.executable, "-c", LOAD], env={"HOME": home, "PYTHONPATH": os.environ["PYTHONPATH"]}
        )
    )


def first_requests(ponytail, prefix):
    sessions = (Scope("bench", Lineage(f"{prefix}{number}")) for number in range(200))
    return timeit.repeat(lambda: ponytail.request(next(sessions)), number=1, repeat=200)


with tempfile.TemporaryDirectory() as home:
    show("load and first answer, the first time ever", [load(f"{home}/{run}") for run in range(7)])
    show("load and first answer, in a new process", [load(f"{home}/0") for _ in range(21)])

    Path(home, ".git").mkdir()
    ponytail, scope = Ponytail(env={**os.environ, "HOME": home}, cwd=home), Scope("bench", Lineage("s"))
    ponytail.default_level("lite")
    show("a request", timeit.repeat(lambda: ponytail.request(scope), number=1, repeat=2000))
    prompts = (f"prompt {number}" for number in range(200))
    show("a prompt, once a turn", timeit.repeat(lambda: ponytail.prompt(scope, next(prompts)), number=1, repeat=200))
    show("the first request of a session", first_requests(ponytail, "built-in"))
    Path(home, ".ponytail").mkdir()
    Path(home, ".ponytail/rules.md").write_text("Reuse what is here.\n" * 100)
    show("the same, with a rules.md of 2,000 bytes", first_requests(ponytail, "custom"))
