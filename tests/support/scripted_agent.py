"""A `command:` agent that answers from the files in a folder, and keeps every prompt there.

A turn's nth call gets its nth reply, or the last. In a reply, <<WAIT name>> blocks until that file exists, and
<<EXIT n>> exits. <<PICK words>> is the letter of the position that has those words.
"""

import json
import os
import re
import sys
import time
from pathlib import Path

folder = Path(sys.argv[1])
turn = os.environ["DRAFTHOUSE_ROLE"][0] + os.environ["DRAFTHOUSE_ROUND"]
prompt = sys.stdin.buffer.read()
turn += "_repair" * (
    (folder / f"{turn}_repair.json").exists() and b"# Part of your reply needs repair" in prompt
)
earlier = len(list(folder.glob(f"{turn}.*.prompt")))
(folder / f"{turn}.{earlier}.prompt").write_bytes(prompt)
(folder / "pid").write_text(str(os.getpid()))
if not (folder / f"{turn}.json").exists():
    sys.exit(f"no reply for {turn}")
replies = json.loads((folder / f"{turn}.json").read_text())
reply = replies[min(earlier, len(replies) - 1)]
reply = re.sub(
    "<<PICK (.*?)>>", lambda pick: re.search(rf"## (\w)\n\n>.*{pick[1]}", prompt.decode())[1], reply
)
for part in re.split(r"(<<(?:WAIT|EXIT) \w+>>)", reply):
    if part.startswith("<<EXIT "):
        sys.exit(int(part[7:-2]))
    if part.startswith("<<WAIT "):
        give_up = time.monotonic() + 100
        while not (folder / part[7:-2]).exists() and time.monotonic() < give_up:
            time.sleep(0.01)
    else:
        sys.stdout.buffer.write(part.encode())
        sys.stdout.buffer.flush()
