"""Acts as a `command:` agent that answers from the files in a folder, and keeps every prompt there.

A turn's nth call gets its nth reply, or the last. A reply may hold these instructions:

- <<WAIT name>> blocks until that file exists.
- <<EXIT n>> exits with that code.
- <<PICK words>> is replaced by the letter of the position that has those words.
"""

import json
import os
import re
import sys
import time
from pathlib import Path

LONGEST_WAIT_SECONDS = 100
REPAIR_HEADING = b"# Part of your reply needs repair"
WAIT_OR_EXIT = r"(<<(?:WAIT|EXIT) \w+>>)"


def name_of_turn(folder, prompt):
    """Return a name such as "r1", or "r1_repair" for a repair call that has replies of its own."""
    turn = os.environ["DRAFTHOUSE_ROLE"][0] + os.environ["DRAFTHOUSE_ROUND"]
    if REPAIR_HEADING in prompt and (folder / f"{turn}_repair.json").exists():
        return f"{turn}_repair"
    return turn


def with_picks_made(reply, prompt):
    """Replace each <<PICK words>> by the letter under which the prompt quotes those words."""

    def letter_for(pick):
        position = re.search(rf"## (\w)\n\n>.*{pick[1]}", prompt.decode())
        return position[1]

    return re.sub("<<PICK (.*?)>>", letter_for, reply)


def send(reply, folder):
    """Write a reply to the standard output, waiting or exiting where it says to."""
    for part in re.split(WAIT_OR_EXIT, reply):
        instruction, _, argument = part.removesuffix(">>").partition(" ")
        if instruction == "<<EXIT":
            sys.exit(int(argument))
        elif instruction == "<<WAIT":
            give_up = time.monotonic() + LONGEST_WAIT_SECONDS
            while not (folder / argument).exists() and time.monotonic() < give_up:
                time.sleep(0.01)
        else:
            sys.stdout.buffer.write(part.encode())
            sys.stdout.buffer.flush()


def main():
    """Answer one call."""
    folder = Path(sys.argv[1])
    prompt = sys.stdin.buffer.read()
    turn = name_of_turn(folder, prompt)
    earlier_calls = len(list(folder.glob(f"{turn}.*.prompt")))
    (folder / f"{turn}.{earlier_calls}.prompt").write_bytes(prompt)
    (folder / "pid").write_text(str(os.getpid()))
    if not (folder / f"{turn}.json").exists():
        sys.exit(f"no reply for {turn}")
    replies = json.loads((folder / f"{turn}.json").read_text())
    reply = replies[min(earlier_calls, len(replies) - 1)]
    send(with_picks_made(reply, prompt), folder)


if __name__ == "__main__":
    main()
