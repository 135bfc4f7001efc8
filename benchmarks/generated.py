"""Generates a spec of any size, and acts as a `command:` agent that debates it.

As an agent, it is run as `generated.py POINTS_A_ROUND ROUNDS [SPACING]`, or as
`generated.py stream` or `generated.py wait` for a reply that never ends. With `slowly` before its
numbers, it writes its turn at the pace of the stream.
"""

import itertools
import math
import os
import re
import sys
import time
from collections.abc import Iterable, Iterator

SECTION = """\
## Part {n}

Part {n} sends each **request** to the `gateway`, and keeps the answer until the client has read it, or
for 30 seconds, whichever comes first. Nothing is written to disk on the way.

- The first case of part {n}, in which the gateway answers at once
  - and what follows from it
- The second case, in which it never answers

| Field | Meaning |
|---|---|
| `id` | Number {n} |

```python
def handle_{n}(request):
    return request.id
```

A closing paragraph for part {n}, which says that retries are left to the caller.

"""  # noqa: E501
RST_SECTION = """\
Part {n}
==========

Part {n} sends each **request** to the ``gateway``, and keeps the answer until the client has read it, or
for 30 seconds, whichever comes first. Nothing is written to disk on the way.

- The first case of part {n}, in which the gateway answers at once

  - and what follows from it

- The second case, in which it never answers

======  ============
Field   Meaning
======  ============
``id``  Number {n}
======  ============

.. code-block:: python

   def handle_{n}(request):
       return request.id

A closing paragraph for part {n}, which says that retries are left to the caller.

"""  # noqa: E501
LINES_A_SECTION = SECTION.count("\n")
TOKENS_A_SECOND = 200

POINT = """\
### Nobody retries in part {n}
LOCATION: Part {n}
PRIORITY: HIGH
QUOTE: retries are left to the caller

If the `gateway` drops a request of part {n}, it is lost, and the customer is never told.

"""
FIX = """\
### {id}: FIXED
EVIDENCE: Part {n}
The caller of part {n} cannot know whether a retry is safe.
<find>
retries are left to the caller
</find>
<replace>
it retries {n} times
</replace>

"""
VERDICT = """\
### {id}: RESOLVED
Part {n} now says who retries.

"""


def generated_spec(lines: int, version: int = 0) -> str:
    """Return a spec of about this many lines. Each `version` but 0 differs in five of them."""
    text = "".join(SECTION.format(n=n) for n in range(lines // LINES_A_SECTION))
    if version == 0:
        return text
    return text.replace("each **request**", f"version {version} of each **request**", 5)


def generated_rst(lines: int) -> str:
    """Return the same kind of spec in reStructuredText."""
    return "".join(RST_SECTION.format(n=n) for n in range(lines // RST_SECTION.count("\n")))


def generated_documents(files: int, characters: int) -> dict[str, str]:
    """Return a design of at least this size, by name. Its parts are numbered right through."""
    parts = math.ceil(characters / len(SECTION.format(n=0)) / files)
    documents = {}
    for number in range(files):
        sections = (SECTION.format(n=n) for n in range(number * parts, (number + 1) * parts))
        documents[f"area-{number // 10}/design-{number:02}.md"] = "".join(sections)
    return documents


def reply(role: str, round_number: int, points: int, rounds: int, spacing: int = 1) -> str:
    """Return a turn of a debate in which every point is raised, fixed and then confirmed."""

    def moves(template: str, of_round: int) -> str:
        if not 0 < of_round <= rounds:
            return ""
        texts = []
        for index in range(points):
            part = index * rounds * spacing + of_round - 1
            texts.append(template.format(id=f"R{of_round}-{index + 1:02}", n=part))
        return "".join(texts)

    if role == "implementer":
        return moves(FIX, round_number)
    return moves(VERDICT, round_number - 1) + moves(POINT, round_number)


def endless_words() -> Iterator[str]:
    """Yield words that make no move, in paragraphs of sixty."""
    for number in itertools.count():
        end = " " if number % 60 else "\n\n"
        yield f"w{number % 100:02}{end}"


def stream(words: Iterable[str]) -> None:
    """Print words at a steady rate."""
    started = time.monotonic()
    for number, word in enumerate(words):
        print(word, end="", flush=True)
        time.sleep(max(0, started + number / TOKENS_A_SECOND - time.monotonic()))


def main() -> None:
    """Read a prompt on stdin, and reply as the arguments say."""
    sys.stdin.read()
    arguments = sys.argv[1:]
    role = os.environ["DRAFTHOUSE_ROLE"]
    round_number = int(os.environ["DRAFTHOUSE_ROUND"])
    if arguments == ["stream"]:
        stream(endless_words())
    elif arguments == ["wait"]:
        time.sleep(3600)
    elif arguments[0] == "slowly":
        text = reply(role, round_number, *map(int, arguments[1:]))
        stream(re.findall(r"\S+\s*", text))
    else:
        print(reply(role, round_number, *map(int, arguments)))


if __name__ == "__main__":
    main()
