"""Tells a list of reviews which of them wait for an MCP client, without opening any."""

import json

from drafthouse_tui.debate.vocabulary import CLIENT_ACTOR, Role
from drafthouse_tui.files.review_files import MANIFEST_FILE
from drafthouse_tui.store.listing import ReviewRow

WAITS_FOR_CLIENT = "waits for coding agent"


def waits_for_client(review: ReviewRow) -> bool:
    """Return whether the turn that is due belongs to a coding agent's seat."""
    if review.turn_due is None:
        return False
    try:
        setup = json.loads((review.folder / MANIFEST_FILE).read_bytes())["setup"]
        # A client that reviews does so alone, and never implements as well.
        agent = setup["reviewers"][0] if review.turn_due is Role.REVIEWER else setup["implementer"]
        return bool(agent["backend"] == CLIENT_ACTOR)
    except (OSError, LookupError, TypeError, ValueError):
        return False
