#!/usr/bin/env python3
"""A `command:` agent that plays both seats in a review of payments.md, from the saved replies beside it.

The replies are model-written samples. It shows the contract: the prompt is on stdin, the role and round are in the
environment, the reply goes to stdout, and a failure is a non-zero exit.
"""

import os
import re
import sys
import time
from pathlib import Path

prompt = sys.stdin.read()
role = os.environ["DRAFTHOUSE_ROLE"]
script = (Path(__file__).parent / "payments-replies" / f"{role}.md").read_text(encoding="utf-8")

# The script is a series of answers, each after a line that says which words in the prompt call for it.
cues_and_answers = re.split(r"^WHEN (.+)\n", script, flags=re.MULTILINE)[1:]
debate = prompt.partition("# Your role")[2]
reply = "".join(
    answer for cue, answer in zip(cues_and_answers[::2], cues_and_answers[1::2], strict=True) if cue in debate
)
if not reply:
    sys.exit(f"The script has no reply for this turn of the {role}, in round {os.environ['DRAFTHOUSE_ROUND']}.")
for word in re.findall(r"\s*\S+", reply + "SIGNAL: CONTINUE"):
    print(word, end="", flush=True)
    time.sleep(0 if "--at-once" in sys.argv else 0.02)
