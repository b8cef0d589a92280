"""Times whole hook processes beside the original's and /bin/true, in one shuffled order. Run by scripts/bench."""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from functools import partial
from pathlib import Path

RUNNER, ORIGINAL, NODE, TIME = sys.argv[1:5]
RUNS = int(os.environ.get("RUNS", "300"))
scratch = tempfile.TemporaryDirectory()
root = Path(scratch.name)
(root / "project/.git").mkdir(parents=True)
# Hooks run the copy that an install makes. This harness needs no program of its own for that.
(root / ".cursor").mkdir()
subprocess.run([RUNNER, "install", "cursor"], env={"HOME": str(root)}, check=True, capture_output=True)
RUNNER = str(root / ".local/share/ponytail/plugins/cursor/bin/ponytail")
ours_start, ours_prompt = ([RUNNER, "hook", "claude", event] for event in ("session-start", "prompt"))
their_start, their_prompt = ([NODE, f"{ORIGINAL}/hooks/ponytail-{name}.js"] for name in ("activate", "mode-tracker"))


def payload(session, name="payload", **fields):
    path = root / f"{name}.json"
    path.write_text(json.dumps({"session_id": session, "cwd": str(root / "project"), **fields}))
    return path


def run(command, home, stdin):
    """Milliseconds from spawn to exit, and what was printed."""
    (root / home).mkdir(exist_ok=True)
    reader, writer = os.pipe()
    with stdin.open() as file:
        redirect = [(os.POSIX_SPAWN_DUP2, file.fileno(), 0), (os.POSIX_SPAWN_DUP2, writer, 1)]
        start = time.perf_counter()
        process = os.posix_spawn(command[0], command, {"HOME": str(root / home)}, file_actions=redirect)
        _, status = os.waitpid(process, 0)
        elapsed = time.perf_counter() - start
    os.close(writer)
    with open(reader) as output:
        assert status == 0, command
        return elapsed * 1000, output.read()


def start(command, home):
    elapsed, output = run(command, home, payload(str(uuid.uuid4()), source="startup"))
    assert "PONYTAIL MODE ACTIVE" in output
    return elapsed


def silent(command, home, stdin):
    elapsed, output = run(command, home, stdin)
    assert output == ""
    return elapsed


class Transcript:
    """In Claude Code's form. A turn adds 6 records and 36 KB, the mean of a real session's first five."""

    def __init__(self, session, megabytes):
        self.session, self.path, self.leaf = session, root / f"{session}.jsonl", None
        output = run(ours_start, "ours", payload(session, source="startup"))[1]
        text = json.loads(output)["hookSpecificOutput"]["additionalContext"]
        self.add("attachment", attachment={"type": "hook_additional_context", "content": [text]})
        self.prompt()
        while self.path.stat().st_size < megabytes * 10**6:
            self.add("assistant", message={"content": "word " * 200_000})
        self.prompt()

    def add(self, kind, **fields):
        record = {"parentUuid": self.leaf, "type": kind, **fields, "uuid": str(uuid.uuid4())}
        self.leaf = record["uuid"]
        with self.path.open("a") as file:
            print(json.dumps(record, separators=(",", ":")), file=file)

    def prompt(self):
        for kind in ("user", "assistant") * 3:
            self.add(kind, message={"role": kind, "content": [{"type": "text", "text": text(0.0056)}]})
        return silent(ours_prompt, "ours", payload(self.session, prompt="go on", transcript_path=str(self.path)))


def text(megabytes):
    unit = 'Fix "the login" bug in auth.py, and say why.\n'
    return unit * int(megabytes * 10**6 / len(unit))


for home in "ours", "crowded":
    run(ours_start, home, payload("known", source="startup"))
state = root / "crowded/.local/state/ponytail"
for number in range(10_000):
    (state / f"claude.{number}.session").write_bytes((state / "claude.known.session").read_bytes())
short = payload("known", "short", prompt="fix the login bug")

cases = {
    "/bin/true": partial(silent, ["/bin/true"], "ours", short),
    "session-start": partial(start, ours_start, "ours"),
    "session-start, 10,000 sessions": partial(start, ours_start, "crowded"),
    "prompt": partial(silent, ours_prompt, "ours", short),
    "prompt, grown transcript": Transcript("grown", 0).prompt,
    "prompt, grown 200 MB transcript": Transcript("huge", 200).prompt,
    "original session-start": partial(start, their_start, "theirs"),
    "original prompt": partial(silent, their_prompt, "theirs", short),
}
order = list(cases) * RUNS
for size in 0.1, 1, 10:
    long = payload("known", f"long{size}", prompt=text(size))
    messages = [{"role": "user", "content": text(0.01)}] * int(size * 100)
    history = payload("known", f"history{size}", llm_request={"messages": messages})
    sized = {
        f"{size} MB": partial(silent, ours_prompt, "ours", long),
        f"original {size} MB": partial(silent, their_prompt, "theirs", long),
        f"Gemini's history of {size} MB": partial(silent, [RUNNER, "hook", "gemini", "compact"], "ours", history),
    }
    cases |= sized
    order += list(sized) * (RUNS // 10)
os.sync()

random.Random(1).shuffle(order)
times = {name: [] for name in cases}
for name in order:
    times[name].append(cases[name]())
median = {name: statistics.median(values) for name, values in times.items()}

print(f"{'median':34}{'ms':>7}{'x true':>8}{'original / ours':>17}")
for name, value in median.items():
    theirs = median.get(f"original {name.split(',')[0]}")
    print(f"{name:34}{value:7.2f}{value / median['/bin/true']:8.2f}{f'{theirs / value:.1f}' if theirs else '':>17}")

for command, fields in (ours_start, {"source": "startup"}), (ours_prompt, {"prompt": "hi"}):
    with payload("memory", **fields).open() as file:
        result = subprocess.run(
            [TIME, "-f%M", *command], stdin=file, env={"HOME": str(root / "ours")}, capture_output=True, check=True
        )
    print(f"peak memory, {command[-1]}: {int(result.stderr) * 1024 / 1e6:.1f} MB")
print(f"runner: {os.path.getsize(RUNNER):,} bytes; ponytail.wasm: {os.path.getsize('ponytail.wasm'):,} bytes")
