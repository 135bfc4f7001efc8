"""Parts a model's reasoning from its reply, so that nothing it only drafted is read as a move.

A server with no reasoning parser leaves the reasoning in the text, between tags. Some chat
templates supply the opening tag themselves, and then the text has only the closing one.

A reply may also speak of these tags. In real doubt the text is kept, since a point too many can be
dismissed, and one that is lost is never seen.
"""

import re
from itertools import islice
from typing import NamedTuple

from drafthouse_tui.protocol.tag_mentions import TagInText

_OPENING_TAGS = {
    "</think>": "<think>",
    "</thinking>": "<thinking>",
    "</thought>": "<thought>",
    "</reasoning>": "<reasoning>",
    "</seed:think>": "<seed:think>",
    "[/THINK]": "[THINK]",
    "◁/think▷": "◁think▷",
    "<channel|>": "<|channel>",
    "<|channel|>final<|message|>": "<|channel|>analysis<|message|>",
}
_CLOSING_TAG = re.compile("|".join(re.escape(tag) for tag in _OPENING_TAGS))
_ANY_OPENING = "|".join(re.escape(tag) for tag in _OPENING_TAGS.values())
_OPENS_WITH_TAG = re.compile(rf"\ufeff?\s*+(?P<tag>{_ANY_OPENING})")
# The moves that were made through tools stand first, laid out like this. They are never a draft.
_TOOL_MOVES = re.compile(r'\{\n "answers": .*?\n\}\n\n', re.DOTALL)
# Judging one tag may read the whole reply.
_MOST_TAGS = 200


class PartedReply(NamedTuple):
    """Holds what a model thought, without its tags, and what it replied."""

    reasoning: str
    text: str


def without_reasoning(reply: str, spec: str = "") -> str:
    """Return the reply without its reasoning. One that has none is returned unchanged.

    The `spec` helps to tell a tag that is quoted from one that ends the reasoning.
    """
    return part_reasoning(reply, spec).text


def part_reasoning(reply: str, spec: str = "") -> PartedReply:
    """Return the reasoning and the rest, of a reply that is whole or is still arriving."""
    tool_moves = _TOOL_MOVES.match(reply)
    kept = [tool_moves[0] if tool_moves else ""]
    thoughts: list[str] = []
    start = len(kept[0])
    passed_over: list[re.Match[str]] = []
    for closing in islice(_CLOSING_TAG.finditer(reply, start), _MOST_TAGS):
        tag = TagInText(reply[start : closing.start()], closing[0], reply[closing.end() :], spec)
        thought = _thought_ended_by(tag, is_first=not thoughts)
        if thought is None:
            passed_over.append(closing)
            continue
        kept.append(tag.before[: thought.start])
        thoughts.append(thought.text)
        start = len(reply) - len(tag.after.lstrip())
        passed_over = []

    opening = _OPENS_WITH_TAG.match(reply, start)
    if opening and not _begins_a_sentence(opening, spec):
        # Its end looked like a mention, or else it has not ended.
        ends = [end for end in passed_over if _OPENING_TAGS[end[0]] == opening["tag"]]
        thoughts.append(reply[opening.end() : ends[0].start() if ends else None])
        start = ends[0].end() if ends else len(reply)
    return PartedReply("\n".join(thoughts), "".join(kept) + reply[start:])


class _Thought(NamedTuple):
    """Holds one stretch of reasoning, and where it starts, at its opening tag if it has one."""

    start: int
    text: str


def _thought_ended_by(tag: TagInText, *, is_first: bool) -> _Thought | None:
    """Return the reasoning that a closing tag ends, or None if the tag is part of the reply."""
    if tag.is_mentioned():
        return None
    opening_tag = _OPENING_TAGS[tag.text]
    opening = _OPENS_WITH_TAG.match(tag.before)
    if opening and opening["tag"] == opening_tag:
        return _Thought(0, tag.before[opening.end() :])
    earlier, found, thought = tag.before.rpartition(f"\n{opening_tag}")
    if found:
        # In the middle of a reply about these tags, a pair of them is an example.
        return None if tag.is_in_spec else _Thought(len(earlier) + 1, thought)
    if opening_tag in tag.line_before or tag.may_be_in_a_move(reasoning_has_ended=not is_first):
        return None
    return _Thought(0, tag.before)


def _begins_a_sentence(opening: re.Match[str], spec: str) -> bool:
    """Return whether a reply starts with an opening tag as in "<think> is never escaped"."""
    return opening["tag"] in spec and opening.string.startswith(" ", opening.end())
