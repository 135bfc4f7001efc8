"""A small spec, builders for replies about it, and handles on the command line."""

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
    return f"### {title}\nLOCATION: {location}\nPRIORITY: {priority}\nQUOTE: {quote}\n\nIt hurts customers.\n\n"


def edit(find, replace):
    return f"<find>\n{find}\n</find>\n<replace>\n{replace}\n</replace>\n"


def fix(
    id="R1-01",
    find="waits until the gateway answers",
    replace="waits at most 30 s",
    evidence="§1",
    verb="FIXED",
):
    claim = f"EVIDENCE: {evidence}\n" if evidence else ""
    return f"### {id}: {verb}\n{claim}This bounds it.\n{edit(find, replace) if find else ''}\n"


def answer(id, verdict, why="For a stated reason."):
    return f"### {id}: {verdict}\n{why}\n\n"


def escalate(id="R1-01"):
    return f"### {id}: ESCALATED\nOPTION: Refund at once\nOPTION: Hold for review\nWhich do you want?\n\n"


def git(folder, *arguments):
    return subprocess.run(
        ["git", "-C", str(folder), *arguments], check=True, capture_output=True
    ).stdout.decode()


def commit_all(folder, message, *flags):
    git(folder, "add", ".")
    git(
        folder,
        "-c",
        "user.name=t",
        "-c",
        "user.email=t@example.org",
        "commit",
        "-q",
        "--allow-empty",
        "-m",
        message,
        *flags,
    )
    return git(folder, "rev-parse", "HEAD").strip()


def wait_for(condition):
    give_up = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.02)


def is_alive(pid):
    try:
        os.kill(int(pid), 0)
        # In a container, nobody may be there to reap an orphan.
        return (
            not Path("/proc").is_dir() or ") Z " not in Path(f"/proc/{int(pid)}/stat").read_text()
        )
    except (ProcessLookupError, FileNotFoundError):
        return False


@dataclass
class Agent:
    folder: Path
    name: str

    def says(self, **replies):
        for turn, reply in replies.items():
            (self.folder / f"{turn}.json").write_text(
                json.dumps([reply] if isinstance(reply, str) else reply)
            )

    def prompts(self, turn):
        return [path.read_bytes().decode() for path in sorted(self.folder.glob(f"{turn}.*.prompt"))]

    @property
    def calls(self):
        turns = [path.name.split(".")[0] for path in self.folder.glob("*.prompt")]
        return sorted(
            turns, key=lambda turn: (int(turn[1:].removesuffix("_repair")), turn[0] == "i")
        )

    def release(self, gate):
        (self.folder / gate).touch()


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def outcome(self):
        return self.json["outcome"]

    @property
    def statuses(self):
        return {point["id"]: point["status"] for point in self.json["points"]}

    @property
    def folder(self):
        return Path(self.json["path"])

    def file(self, name):
        return git(self.folder, "show", f"main:{name}")

    def events(self, kind=None):
        events = [json.loads(line) for line in self.file("debate.jsonl").splitlines()]
        return [event for event in events if kind in (None, event["event"])]


@dataclass
class Cli:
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
    """Those whose working directory is in this folder, or was before it was removed."""
    found = []
    for link in Path("/proc").glob("[0-9]*/cwd"):
        with suppress(OSError):
            found += [link.parent.name] * str(link.readlink()).startswith(str(folder))
    return found


WHOLE = (point(), fix(), answer("R1-01", "RESOLVED"))
