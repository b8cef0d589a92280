"""Answers one hook call on each line of stdin, through the Python package."""

import json
import sys

from ponytail_wasm import Ponytail

ponytail = Ponytail()
for line in sys.stdin:
    call = json.loads(line)
    ponytail.env, ponytail.cwd = call["env"], call["cwd"]
    print(json.dumps(ponytail.hook(call["harness"], call["event"], call["payload"])), flush=True)
