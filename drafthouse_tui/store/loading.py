"""Turns the commits of a stored review into its steps, by folding the events that each added."""

from dataclasses import dataclass

from drafthouse_tui.audit.ledger import LEDGER_FILE
from drafthouse_tui.checks.disturbances import make_change
from drafthouse_tui.config.manifest import Manifest, load_manifest
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.fold import empty_state, fold
from drafthouse_tui.debate.jsonl import load_events
from drafthouse_tui.debate.vocabulary import EditSource, Role
from drafthouse_tui.errors import StorageError
from drafthouse_tui.files.review_files import DEBATE_FILE, EVENTS_FILE, MANIFEST_FILE
from drafthouse_tui.git.repository import Commit, Repository
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.diff import unified_diff
from drafthouse_tui.spec.document import read_document
from drafthouse_tui.spec.editing.edits import edits_between
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.store.trailers import LAST_SEQ_TRAILER, Trailers

_GIT_ACTOR = "git"
"""The author of a commit that a person made by hand in the review's folder."""


@dataclass(frozen=True)
class LatestTexts:
    """Holds the latest text of each file that the next commit builds on."""

    spec: str
    events: str
    debate: str


@dataclass(frozen=True)
class LoadedReview:
    """Holds everything that is read when a review is opened."""

    manifest: Manifest
    steps: tuple[Step, ...]
    texts: LatestTexts
    ledger: str


def load_review(repository: Repository) -> LoadedReview:
    """Read the review that is on `main`. The files in its folder play no part."""
    commits = repository.log()
    tip = commits[-1]
    manifest = load_manifest(repository.read(tip.sha, MANIFEST_FILE), repository.folder.name)
    spec = repository.read(tip.sha, manifest.spec_file)

    last_own = _last_own_commit(commits)
    debate_commit = tip
    events_text = repository.read(tip.sha, EVENTS_FILE)
    events = load_events(events_text)
    if last_own and len(events) < int(last_own.trailers[LAST_SEQ_TRAILER]):
        # Events are missing, as after `git revert`. The record is only ever added to, so that
        # counts as an edit of the spec alone.
        debate_commit = last_own
        events_text = repository.read(last_own.sha, EVENTS_FILE)
        events = load_events(events_text)

    debate = repository.read(debate_commit.sha, DEBATE_FILE)
    ledger_commit = last_own or tip
    ledger = repository.read(ledger_commit.sha, LEDGER_FILE)
    if not events:
        raise StorageError(
            f"The {EVENTS_FILE} in {repository.folder} is empty. Restore it from an earlier commit."
        )
    return LoadedReview(
        manifest=manifest,
        steps=_steps_of(repository, manifest, commits, events),
        texts=LatestTexts(spec=spec, events=events_text, debate=debate),
        ledger=ledger,
    )


def _last_own_commit(commits: list[Commit]) -> Commit | None:
    for commit in reversed(commits):
        if commit.trailers.get(LAST_SEQ_TRAILER, "").isdecimal():
            return commit
    return None


def _steps_of(
    repository: Repository, manifest: Manifest, commits: list[Commit], events: list[ev.BaseEvent]
) -> tuple[Step, ...]:
    """Share the events out among the commits. The last commit takes all that are left."""
    steps: list[Step] = []
    state = empty_state()
    start = 0
    for commit in commits:
        trailers = Trailers.of(commit) or _outside_trailers(state.round)
        end = len(events) if commit is commits[-1] else max(start, trailers.last_seq)
        added = events[start:end]
        if trailers.kind is StepKind.OUTSIDE and steps:
            added = _edit_made_in_git(repository, manifest, steps[-1], commit) + added
        state, entries = fold(state, added)
        steps.append(
            Step(
                commit=commit.sha,
                kind=trailers.kind,
                round=trailers.round,
                role=trailers.role,
                actor=trailers.actor,
                entries=entries,
                state=state,
            )
        )
        start = end
    return tuple(steps)


def _outside_trailers(round_number: int) -> Trailers:
    """Describe a commit that has no trailers of DraftHouse's."""
    return Trailers(StepKind.OUTSIDE, round_number, Role.PERSON, _GIT_ACTOR, last_seq=0)


def _edit_made_in_git(
    repository: Repository, manifest: Manifest, before: Step, commit: Commit
) -> list[ev.BaseEvent]:
    """Return events for what a person's own commit did to the spec.

    They are in no file. They are made up at each load, so that marks still follow the text.
    """
    try:
        old_text = repository.read(before.commit, manifest.spec_file)
        new_text = repository.read(commit.sha, manifest.spec_file)
    except StorageError:
        return []
    syntax = Syntax.of(manifest.spec_file)
    old = read_document(old_text, syntax)
    new = read_document(new_text, syntax)
    edits = edits_between(old, new.text)
    if not edits:
        return []
    draft = Draft(before.state, old.text, Role.PERSON, _GIT_ACTOR, before.round, manifest.created)
    # Below 1, so that it is no stored event's number.
    stamp = draft.stamp(-before.version - 1)
    change = ev.Edited(**stamp, source=EditSource.GIT, edits=edits, diff=unified_diff(old, new))
    make_change(draft, change, new.text)
    return draft.events
