"""Sums a review up in a few facts, and caches them so that a list of reviews need not open each.

The cache is one small file in the review's `.git`, outside its commits. It counts only for the
commit and the code that it was made from, and one that is missing, stale or damaged is a miss.
"""

import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import datetime
from functools import cache
from pathlib import Path

from drafthouse_tui import __version__
from drafthouse_tui.debate.vocabulary import Outcome, Role
from drafthouse_tui.files.durable import replace_file
from drafthouse_tui.git.references import tip_of_main
from drafthouse_tui.store.catalog import is_own
from drafthouse_tui.text import sha256

_CACHE_FILE = ".git/drafthouse-overview"


@dataclass(frozen=True)
class Overview:
    """Holds what a list shows of a review. All of it follows from the review's commits."""

    spec_name: str
    original: str
    """The path of the person's file or folder, or empty for a spec that came on stdin."""
    reference: str
    """The git ref that the design is read from, or empty."""
    documents: tuple[str, ...]
    """The name of each document. That of a lone file is empty."""
    started: datetime
    outcome: Outcome
    round: int
    points: int
    for_you: int
    """How many points wait for the person."""
    for_author: int
    """How many points wait for the author's next draft."""
    unapplied: int
    """How many points have a fix that was never applied."""
    turn_due: Role | None
    waits_for_client: bool
    """That turn belongs to the seat of an MCP client."""
    cost: str
    notice: str | None
    """A warning about the models that took part."""
    is_fork: bool
    is_demo: bool


def cached_overview(folder: Path) -> Overview | None:
    """Return the cached overview of the review's latest commit, or None if there is none."""
    tip = tip_of_main(folder)
    if tip is None:
        return None
    try:
        checksum, _, body = (folder / _CACHE_FILE).read_text(encoding="ascii").partition("\n")
    except (OSError, ValueError):
        return None
    if checksum != _checksum(folder, tip, body):
        return None
    return _load(body)


def cache_overview(folder: Path, commit: str, overview: Overview) -> None:
    """Cache the overview of a commit, if possible. Someone else's folder is never written to."""
    # Through `json`, whose ASCII escapes also carry a path that is not valid UTF-8.
    body = json.dumps(asdict(overview), default=datetime.isoformat)
    content = f"{_checksum(folder, commit, body)}\n{body}"
    with suppress(OSError):
        if is_own(folder):
            replace_file(folder / _CACHE_FILE, content.encode(), sync=False)


def _load(body: str) -> Overview:
    stored = json.loads(body)
    turn_due = stored["turn_due"]
    return Overview(
        spec_name=stored["spec_name"],
        original=stored["original"],
        reference=stored["reference"],
        documents=tuple(stored["documents"]),
        started=datetime.fromisoformat(stored["started"]),
        outcome=Outcome(stored["outcome"]),
        round=stored["round"],
        points=stored["points"],
        for_you=stored["for_you"],
        for_author=stored["for_author"],
        unapplied=stored["unapplied"],
        turn_due=Role(turn_due) if turn_due else None,
        waits_for_client=stored["waits_for_client"],
        cost=stored["cost"],
        notice=stored["notice"],
        is_fork=stored["is_fork"],
        is_demo=stored["is_demo"],
    )


def _checksum(folder: Path, commit: str, body: str) -> str:
    """Return a hash that differs for other code, another commit, lost files or a damaged body."""
    return sha256(f"{_code_fingerprint()}\n{_git_files(folder, commit)}\n{commit}\n{body}")


def _git_files(folder: Path, commit: str) -> list[str]:
    """Return the names of git's main files, so that a review that has lost one is opened again."""
    names = []
    for place in ("objects", "objects/pack", f"objects/{commit[:2]}"):
        # Unlike `Path.iterdir`, this makes no path for each name, which adds up over many reviews.
        with suppress(OSError, ValueError), os.scandir(f"{folder}/.git/{place}") as entries:
            names += [entry.name for entry in entries]
    if (folder / ".git/HEAD").exists():
        names.append("HEAD")
    return sorted(names)


@cache
def _code_fingerprint() -> str:
    """Return a hash that changes with DraftHouse's version, and when a module of it is saved."""
    facts = [__version__]
    for folder, subfolders, names in os.walk(Path(__file__).parents[1]):
        subfolders[:] = [name for name in subfolders if name != "__pycache__"]
        for name in names:
            if name.endswith(".py"):
                with suppress(OSError):
                    status = Path(folder, name).stat()
                    facts.append(f"{status.st_size} {status.st_mtime_ns}")
    return sha256("\n".join(sorted(facts)))
