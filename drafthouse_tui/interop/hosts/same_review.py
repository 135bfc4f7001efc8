"""Finds the review that a plan already has, so that the hook does not pay for it twice."""

from pathlib import Path

from drafthouse_tui.config.manifest import Setup
from drafthouse_tui.engine.start.finding import is_same_copy, latest_review_of
from drafthouse_tui.files.original import Design
from drafthouse_tui.interop.hosts.notes import is_same_plan
from drafthouse_tui.store.source import open_source


def same_review(plan: Path, wanted: Setup) -> Path | None:
    """Return the plan's latest review, if it is of this text and was begun as the hook would.

    So one that the plan's own author sat in, or briefed, never stands in for the hook's.
    """
    design = Design.of_file(plan)
    found = latest_review_of(design)
    if found is None:
        return None
    folder, manifest = found
    if not is_same_copy(manifest.original, design.original):
        return None
    with open_source(folder) as source:
        begun_with = source.manifest_at(source.steps[0]).setup
        is_same_text = is_same_plan(source.original_text(), design.text)
    return folder if is_same_text and _terms(begun_with) == _terms(wanted) else None


def _terms(setup: Setup) -> tuple[object, ...]:
    """Return who reviews and what they are asked. Limits of money and time are no part of that."""
    agents = [(agent.backend, agent.model, agent.command, agent.base_url) for agent in setup.agents]
    task = (setup.brief, setup.source, setup.focus, setup.fail_on)
    return (agents, setup.seats, setup.pattern, setup.rounds, task)
