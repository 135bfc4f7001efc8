"""Writes the kept points as comments, each under its file and line, for any forge or for email."""

from drafthouse_tui.debate.outcome import model_notice, standing
from drafthouse_tui.debate.vocabulary import Outcome
from drafthouse_tui.forge.comments import Comment, draft_comments
from drafthouse_tui.forge.suggestions import as_diffs
from drafthouse_tui.forge.wording import A_MODEL_HELPED, has_model_taken_part
from drafthouse_tui.store.source import StoredReview
from drafthouse_tui.text import count, one_line, visible
from drafthouse_tui.views.forge_text import inert_line


def to_comments(source: StoredReview) -> str:
    """Return the comments that the person has kept, in the order of the text."""
    kept = [comment for comment in draft_comments(source, None, known={}) if comment.kept]
    parts = [*map(comment_text, kept), _closing_words(source, len(kept))]
    return visible("\n\n---\n\n".join(parts)) + "\n"


def comment_text(comment: Comment) -> str:
    """Return one comment as the export has it."""
    point = comment.point
    line = f":{comment.lines.first}" if comment.lines else ""
    place = one_line(f"{comment.path}{line}") if comment.path else comment.place
    heading = f"{place} ({point.id}, {point.priority.lower()} priority)"
    parts = [heading, comment.quote, comment.text, *as_diffs(comment.suggestions)]
    return "\n\n".join(filter(None, parts))


def _closing_words(source: StoredReview, number: int) -> str:
    state = source.state
    original = source.manifest.original
    at = f" at {original.commit[:12]}" if original.commit else ""
    words = [f"{count(number, 'comment')} on {inert_line(source.manifest.spec_name)}{at}."]
    if notice := model_notice(state):
        words.append(notice)
    elif has_model_taken_part(state):
        words.append(A_MODEL_HELPED)
    if standing(state).outcome is Outcome.INCOMPLETE:
        words.append("The review was not finished.")
    return " ".join(words)
