"""Times `debt` and `map` on Hermes's own source, and on ten copies of it. Run by scripts/bench."""

import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

RUNNER, HERMES, TIME = sys.argv[1:4]
[record] = Path(HERMES).glob("lib/*/site-packages/hermes_agent-*/RECORD")
names = re.findall(r"^\w[^,]*\.py(?=,)", record.read_text(), re.MULTILINE)

for copies in 1, 10:
    with tempfile.TemporaryDirectory() as folder:
        for target, name in ((Path(folder, str(copy), name), name) for copy in range(copies) for name in names):
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(record.parents[1] / name, target)
        for scan in "debt", "map":
            runs = [
                subprocess.run([TIME, "-f%e %M", RUNNER, scan, folder], capture_output=True, check=True)
                for _ in range(3)
            ]
            seconds, kilobytes = (statistics.median(float(run.stderr.split()[at]) for run in runs) for at in (-2, -1))
            print(f"{scan}, {copies * len(names)} files: {seconds} s, {kilobytes * 1024 / 1e6:.0f} MB")
