"""A generated spec, and a `command:` agent that debates it: generated.py POINTS_A_ROUND ROUNDS [SPACING]."""

import os
import sys
import time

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

"""
TOKENS_A_SECOND = 200


def generated_spec(lines: int, version: int = 0) -> str:
    text = "".join(SECTION.format(n=n) for n in range(lines // SECTION.count("\n")))
    return text.replace(
        "each **request**", f"version {version} of each **request**", 5 * bool(version)
    )


def reply(role: str, round_number: int, points: int, rounds: int, spacing: int = 1) -> str:
    def parts(of_round: int) -> list[tuple[str, int]]:
        return [
            (f"R{of_round}-{n + 1:02}", n * rounds * spacing + of_round - 1)
            for n in range(points * (0 < of_round <= rounds))
        ]

    if role == "implementer":
        return "".join(
            f"### {name}: FIXED\nEVIDENCE: Part {n}\nThe caller of part {n} cannot know whether a retry is safe.\n"
            f"<find>\nretries are left to the caller\n</find>\n<replace>\nit retries {n} times\n</replace>\n\n"
            for name, n in parts(round_number)
        )
    verdicts = (
        f"### {name}: RESOLVED\nPart {n} now says who retries.\n\n"
        for name, n in parts(round_number - 1)
    )
    raised = (
        f"### Nobody retries in part {n}\nLOCATION: Part {n}\nPRIORITY: HIGH\nQUOTE: retries are left to the caller\n\n"
        f"If the `gateway` drops a request of part {n}, it is lost, and the customer is never told.\n\n"
        for _, n in parts(round_number)
    )
    return "".join([*verdicts, *raised])


def stream_for_ever() -> None:
    started = time.monotonic()
    for number in range(10**9):
        print(f"w{number % 100:02}", end=" " if number % 60 else "\n\n", flush=True)
        time.sleep(max(0, started + number / TOKENS_A_SECOND - time.monotonic()))


if __name__ == "__main__":
    sys.stdin.read()
    if len(sys.argv) == 1:
        stream_for_ever()
    print(
        reply(
            os.environ["DRAFTHOUSE_ROLE"],
            int(os.environ["DRAFTHOUSE_ROUND"]),
            *map(int, sys.argv[1:]),
        )
    )
