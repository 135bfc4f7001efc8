"""Adds what a pull request's author has replied to the threads of the points that they answer."""

from dataclasses import dataclass

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.state import Point, State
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
        author = one_line(reply.author)
        for point in _answered_by(reply, draft.state, keys, conversation):
            replies = [each for each in point.accepted_events if isinstance(each, ev.AuthorReplied)]
            if not any((each.url, each.text) == (reply.url, text) for each in replies):
                stamp = draft.engine_stamp()
                draft.add(
                    ev.AuthorReplied(**stamp, id=point.id, author=author, text=text, url=reply.url)
                )


def unplaced_replies(state: State, conversation: Conversation) -> list[Reply]:
    """Return what the author has said outside threads since the first post, about no point."""
    keys = keys_of(state)
    return [
        reply
        for reply in conversation.replies
        if reply.key is None
        and _posted_before(reply, state, keys, conversation)
        and not _answered_by(reply, state, keys, conversation)
    ]


def _answered_by(
    reply: Reply, state: State, keys: dict[str, str], conversation: Conversation
) -> list[Point]:
    """Return the point in whose thread a reply stands, or else those that it names or quotes."""
    if reply.key:
        return [point for point in state.points.values() if keys[point.id] == reply.key]
    named = point_ids(reply.text)
    posted = _posted_before(reply, state, keys, conversation)
    return [point for point in posted if point.id in named or point.title in reply.text]


def _posted_before(
    reply: Reply, state: State, keys: dict[str, str], conversation: Conversation
) -> list[Point]:
    points = []
    for point in state.points.values():
        postings = conversation.posted.get(keys[point.id])
        if postings and postings[0].time <= reply.time:
            points.append(point)
    return points


def _as_stored(text: str) -> str:
    text = unix_newlines(well_formed(text)).strip()
    if len(text) <= _LONGEST_REPLY:
        return text
    return f"{text[:_LONGEST_REPLY]}\n\n(DraftHouse has left out the rest of this long reply.)"
