"""Says whether the comments for the author are how a review goes on, and what to call them."""

from drafthouse_tui.engine.session import Session
from drafthouse_tui.store.source import is_of_pull_request


def is_for_an_author(session: Session) -> bool:
    """Tell whether the review has points, and a person who is to be told of them."""
    state = session.reader.state
    if session.source.manifest is None or not state.points:
        return False
    return state.settings.author_revises or is_of_pull_request(session.source)


def what_is_next(session: Session) -> str:
    """Return what the person would go to the comments for, in a word."""
    return "follow-ups" if session.reader.state.has_draft_since_posting else "comments"


def invitation(session: Session, key: str) -> str:
    """Return the sentence that leads from the result to the comments, if they come next."""
    if not is_for_an_author(session):
        return ""
    what = what_is_next(session)
    if what == "comments" and session.reader.state.last_posted:
        return f"{key} shows what you have posted to the pull request, and what you have not."
    sending = "post" if is_of_pull_request(session.source) else "copy or save"
    return f"Next: {key} shows the {what} for the author, to keep, drop, reword and {sending}."
