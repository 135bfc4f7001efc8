"""Past reviews at a glance, and the files that could be reviewed."""

import os
import time
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from drafthouse_tui.debate.outcome import model_notice, standing
from drafthouse_tui.debate.turn_order import next_turn
from drafthouse_tui.debate.vocabulary import Outcome, Role
from drafthouse_tui.errors import DraftHouseError
from drafthouse_tui.store.lock import has_writer
from drafthouse_tui.store.record import Record
from drafthouse_tui.views.wording import cost_words

SPEC_SUFFIXES = (".md", ".markdown", ".mdx", ".rst", ".rest", ".adoc", ".asciidoc", ".txt")
_NOT_WRITTEN_HERE = ("node_modules", "venv", "site-packages", "__pycache__", "target", "vendor")
_SEARCH_SECONDS = 1


@dataclass(frozen=True)
class ReviewRow:
    folder: Path
    spec_name: str
    original: str
    started: datetime
    outcome: Outcome
    round: int
    points: int
    for_you: int
    turn_due: Role | None
    cost: str
    notice: str | None
    in_use: bool
    is_fork: bool


@dataclass(frozen=True)
class Unreadable:
    folder: Path
    problem: str


def review_row(folder: Path) -> ReviewRow | Unreadable:
    try:
        record = Record.open(folder, write=False)
    except DraftHouseError as error:
        return Unreadable(folder, str(error))
    state = record.state
    turn = next_turn(record.state)
    return ReviewRow(
        folder,
        state.settings.spec_name,
        record.manifest.original.path,
        record.manifest.created.astimezone(),
        standing(state).outcome,
        state.round,
        len(state.points),
        len(state.needing_person),
        turn.role if turn else None,
        cost_words(state),
        model_notice(state),
        has_writer(folder),
        record.is_fork,
    )


def spec_files(top: Path) -> list[tuple[Path, float]]:
    """With the time each was saved, latest first. In a huge tree, only the nearest are found."""
    found = []
    folders = [top]
    give_up = time.monotonic() + _SEARCH_SECONDS
    for folder in folders:
        if time.monotonic() > give_up:
            break
        try:
            with os.scandir(folder) as entries:
                for entry in (entry for entry in entries if not entry.name.startswith(".")):
                    if entry.is_dir(follow_symlinks=False) and entry.name not in _NOT_WRITTEN_HERE:
                        folders.append(Path(entry.path))
                    elif entry.name.lower().endswith(SPEC_SUFFIXES) and entry.is_file():
                        found.append((Path(entry.path), entry.stat().st_mtime))
        except OSError:
            continue
    return sorted(found, key=lambda file: -file[1])
