"""Holds a small spec, builders for replies about it, and ways to run and inspect a review."""

import json
import os
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from drafthouse_tui.cli.main import main

ROOT = Path(__file__).parents[2]
SPEC = """\
# Payments

## 1 Flow

The service waits until the gateway answers. The timeout is 5 s for each call.

## 2 Refunds

Refunds are handled later. Support can see them.

## Notes

```sh
# not a heading
run
```

Nothing else is planned.
"""
APPROVE = "SIGNAL: APPROVED\n"


def point(
    title="A payment can hang",
    priority="HIGH",
    location="§1",
    quote="waits until the gateway answers",
):
    """Return the Markdown with which a reviewer raises a point, by default on §1 of `SPEC`."""
    fields = f"LOCATION: {location}\nPRIORITY: {priority}\nQUOTE: {quote}"
    return f"### {title}\n{fields}\n\nIt hurts customers.\n\n"


def edit(find, replace, file=None):
    """Return the tags with which an implementer replaces one text by another."""
    opening = f'<find file="{file}">' if file else "<find>"
    return f"{opening}\n{find}\n</find>\n<replace>\n{replace}\n</replace>\n"


def fix(
    id="R1-01",
    find="waits until the gateway answers",
    replace="waits at most 30 s",
    evidence="§1",
    verb="FIXED",
):
    """Return an implementer's fix, by default for `point()`.

    An empty `find` leaves out the edit, and an empty `evidence` the claim.
    """
    claim = f"EVIDENCE: {evidence}\n" if evidence else ""
    change = edit(find, replace) if find else ""
    return f"### {id}: {verb}\n{claim}This bounds it.\n{change}\n"


def answer(id, verdict, why="For a stated reason."):
    """Return either agent's verdict on a point, with a reason and nothing else."""
    return f"### {id}: {verdict}\n{why}\n\n"


def escalate(id="R1-01"):
    """Return an answer that hands a point to the person, with two options."""
    options = "OPTION: Refund at once\nOPTION: Hold for review"
    return f"### {id}: ESCALATED\n{options}\nWhich do you want?\n\n"


# The replies of a review in which one point is raised, fixed and resolved.
CLEAN_REVIEW = (point(), fix(), answer("R1-01", "RESOLVED"))


def git(folder, *arguments):
    """Run git in a folder and return its output. A failure raises."""
    command = ["git", "-C", str(folder), *arguments]
    return subprocess.run(command, check=True, capture_output=True).stdout.decode()


def commit_all(folder, message, *flags):
    """Commit everything in a folder, even if nothing has changed, and return the hash."""
    git(folder, "add", ".")
    identity = ["-c", "user.name=t", "-c", "user.email=t@example.org"]
    git(folder, *identity, "commit", "-q", "--allow-empty", "-m", message, *flags)
    return git(folder, "rev-parse", "HEAD").strip()


def wait_for(condition):
    """Block until a function returns something true, and fail after a minute."""
    give_up = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.02)


def is_alive(pid):
    """Return whether a process still runs. One that only waits to be reaped does not."""
    try:
        os.kill(int(pid), 0)
        if not Path("/proc").is_dir():
            return True
        # In a container, nobody may be there to reap an orphan.
        is_zombie = ") Z " in Path(f"/proc/{int(pid)}/stat").read_text()
        return not is_zombie
    except (ProcessLookupError, FileNotFoundError):
        return False


def _turn_order(turn):
    round_number = int(turn[1:].removesuffix("_repair"))
    is_implementer = turn.startswith("i")
    return round_number, is_implementer


@dataclass
class Agent:
    """Controls `scripted_agent.py`. `name` is what `--reviewer` takes."""

    folder: Path
    name: str

    def says(self, **replies):
        """Set the reply for each turn, such as `r1`. A list answers that turn's calls in order."""
        for turn, reply in replies.items():
            in_order = [reply] if isinstance(reply, str) else reply
            (self.folder / f"{turn}.json").write_text(json.dumps(in_order))

    def prompts(self, turn):
        """Return the prompts that the agent was sent for a turn, oldest first."""
        return [path.read_bytes().decode() for path in sorted(self.folder.glob(f"{turn}.*.prompt"))]

    @property
    def calls(self):
        """Return the turn of every call so far, by round and with the reviewer first."""
        turns = [path.name.split(".")[0] for path in self.folder.glob("*.prompt")]
        return sorted(turns, key=_turn_order)

    def release(self, gate):
        """Let a reply go on past its `<<WAIT gate>>`."""
        (self.folder / gate).touch()


@dataclass
class Result:
    """Holds what a command printed. Its methods and properties need `--json`."""

    code: int
    out: str
    err: str

    @property
    def json(self):
        """Return the standard output, parsed."""
        return json.loads(self.out)

    @property
    def outcome(self):
        """Return how the review stands, such as "clean" or "needs_human"."""
        return self.json["outcome"]

    @property
    def statuses(self):
        """Return the status of each point, by its ID."""
        return {point["id"]: point["status"] for point in self.json["points"]}

    @property
    def folder(self):
        """Return the folder in which the review is stored."""
        return Path(self.json["path"])

    def file(self, name):
        """Return a file of the review as it was last committed."""
        return git(self.folder, "show", f"main:{name}")

    def events(self, kind=None):
        """Return the committed events as dictionaries: all of them, or those of one name."""
        events = [json.loads(line) for line in self.file("debate.jsonl").splitlines()]
        return [event for event in events if kind in (None, event["event"])]


@dataclass
class Cli:
    """Runs `drafthouse` in this process, and fails the test on an internal error."""

    capsys: object

    def __call__(self, *arguments):
        try:
            code = main([str(argument) for argument in arguments])
        except SystemExit as exit:
            code = exit.code
        result = Result(code, *self.capsys.readouterr())
        assert "internal error" not in result.err
        return result


def processes_under(folder):
    """Return the IDs of the processes that work in this folder, even if it has been removed."""
    found = []
    for link in Path("/proc").glob("[0-9]*/cwd"):
        with suppress(OSError):
            if str(link.readlink()).startswith(str(folder)):
                found.append(link.parent.name)
    return found
