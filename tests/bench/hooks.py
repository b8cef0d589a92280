"""Times whole hook processes beside the original's and /bin/true, in shuffled order. Run by scripts/bench."""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUNNER, ORIGINAL, NODE, TIME = sys.argv[1:5]
RUNS = int(os.environ.get("RUNS", "300"))
scratch = tempfile.TemporaryDirectory()
root = Path(scratch.name)
(root / "project/.git").mkdir(parents=True)


def payload(session, **fields):
    path = root / "payload.json"
    path.write_text(json.dumps({"session_id": session, "cwd": str(root / "project"), **fields}))
    return path


def run(command, home, stdin):
    """Milliseconds from spawn to exit, and what was printed."""
    (root / home).mkdir(exist_ok=True)
    reader, writer = os.pipe()
    with stdin.open() as file:
        redirect = [(os.POSIX_SPAWN_DUP2, file.fileno(), 0), (os.POSIX_SPAWN_DUP2, writer, 1)]
        start = time.perf_counter()
        _, status = os.waitpid(
            os.posix_spawn(command[0], command, {"HOME": str(root / home)}, file_actions=redirect), 0
        )
        elapsed = time.perf_counter() - start
    os.close(writer)
    with open(reader) as output:
        assert status == 0, command
        return elapsed * 1000, output.read()


def start(command, home):
    elapsed, output = run(command, home, payload(os.urandom(16).hex(), source="startup"))
    assert "PONYTAIL MODE ACTIVE" in output
    return elapsed


def prompt(command, home, text="fix the login bug"):
    elapsed, output = run(command, home, payload("known", prompt=text))
    assert output == ""
    return elapsed


ours_start, ours_prompt = ([RUNNER, "hook", "claude", event] for event in ("session-start", "prompt"))
their_start, their_prompt = ([NODE, f"{ORIGINAL}/hooks/ponytail-{name}.js"] for name in ("activate", "mode-tracker"))
for home in "ours", "crowded":
    run(ours_start, home, payload("known", source="startup"))
state = root / "crowded/.local/state/ponytail"
for number in range(10_000):
    (state / f"claude.{number}.session").write_bytes((state / "claude.known.session").read_bytes())
os.sync()

cases = {
    "/bin/true": lambda: run(["/bin/true"], "ours", payload("known"))[0],
    "session-start": lambda: start(ours_start, "ours"),
    "prompt": lambda: prompt(ours_prompt, "ours"),
    "session-start, 10,000 sessions": lambda: start(ours_start, "crowded"),
    "prompt, 10,000 sessions": lambda: prompt(ours_prompt, "crowded"),
    "original session-start": lambda: start(their_start, "theirs"),
    "original prompt": lambda: prompt(their_prompt, "theirs"),
}
order = list(cases) * RUNS
random.Random(1).shuffle(order)
times = {name: [] for name in cases}
for name in order:
    times[name].append(cases[name]())
median = {name: statistics.median(values) for name, values in times.items()}

print(f"{f'median of {RUNS}':34}{'ms':>7}{'x true':>8}{'original / ours':>17}")
for name, value in median.items():
    theirs = median.get(f"original {name.split(',')[0]}")
    print(f"{name:34}{value:7.2f}{value / median['/bin/true']:8.2f}{f'{theirs / value:.1f}' if theirs else '':>17}")

for label, unit in ("words", "fix the login bug. "), ("runs of 200,000 spaces", "/ponytail" + " " * 200_000 + "a b "):
    for megabytes in 1, 10:
        text = (unit * (megabytes * 10**6 // len(unit) + 1))[: megabytes * 10**6]
        elapsed = statistics.median(prompt(ours_prompt, "ours", text) for _ in range(7))
        print(f"{f'{megabytes} MB of {label}':34}{elapsed:7.1f}")

for name, command, fields in (
    ("session-start", ours_start, {"source": "startup"}),
    ("prompt", ours_prompt, {"prompt": "hi"}),
):
    with payload("memory", **fields).open() as file:
        result = subprocess.run(
            [TIME, "-f%M", *command], stdin=file, env={"HOME": str(root / "ours")}, capture_output=True, check=True
        )
    print(f"peak memory, {name}: {int(result.stderr) * 1024 / 1e6:.1f} MB")
print(f"runner: {os.path.getsize(RUNNER):,} bytes; ponytail.wasm: {os.path.getsize('ponytail.wasm'):,} bytes")
