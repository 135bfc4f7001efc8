"""Adds what a pull request's author has replied to the threads of the points that they answer."""

from dataclasses import dataclass

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.files.original import Design
from drafthouse_tui.forge.conversation import Conversation, Reply
from drafthouse_tui.forge.markers import keys_of
from drafthouse_tui.protocol.parsing.point_ids import point_ids
from drafthouse_tui.text import one_line, unix_newlines, well_formed

_LONGEST_REPLY = 8_000


@dataclass(frozen=True, kw_only=True)
class DraftWithReplies(Design):
    """Holds a pull request's documents as they are now, and what has been said there."""

    conversation: Conversation


def add_replies(draft: Draft, conversation: Conversation) -> None:
    """Add an event for each reply that is new, or that has been edited since it was taken in."""
    keys = keys_of(draft.state)
    for reply in conversation.replies:
        text = _as_stored(reply.text)
        for point_id in _answered_by(reply, keys, conversation):
            events = draft.state.points[point_id].accepted_events
            known = [(each.url, each.text) for each in events if isinstance(each, ev.AuthorReplied)]
            if (reply.url, text) in known:
                continue
            stamp = draft.engine_stamp()
            author = one_line(reply.author)
            draft.add(
                ev.AuthorReplied(**stamp, id=point_id, author=author, text=text, url=reply.url)
            )


def _answered_by(reply: Reply, keys: dict[str, str], conversation: Conversation) -> list[str]:
    """Return the point in whose thread a reply stands, or else the posted points that it names."""
    if reply.key:
        return [point_id for point_id, key in keys.items() if key == reply.key]
    answered = []
    for point_id in dict.fromkeys(point_ids(reply.text)):
        posted_at = conversation.first_posted.get(keys.get(point_id, ""))
        if posted_at and posted_at <= reply.time:
            answered.append(point_id)
    return answered


def _as_stored(text: str) -> str:
    text = unix_newlines(well_formed(text)).strip()
    if len(text) <= _LONGEST_REPLY:
        return text
    return f"{text[:_LONGEST_REPLY]}\n\n(DraftHouse has left out the rest of this long reply.)"
