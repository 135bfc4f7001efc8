"""Joins into one reply what a model wrote in the steps of a call, between its calls of tools.

A move that it made early and never came back to is kept, so that no finding is lost. What it wrote
again later was a draft.
"""

from collections.abc import Hashable, Sequence

from drafthouse_tui.protocol.json_form.decoding import looks_like_json
from drafthouse_tui.protocol.moves import Answer, NewPoint
from drafthouse_tui.protocol.reasoning import part_reasoning
from drafthouse_tui.protocol.replies import identities_of, read_reply

_BREAK = "\n\n"
_START_OF_A_TAG = ("<", "[", "◁")


def joined_steps(steps: Sequence[str], spec: str, *, as_json: bool, has_ended: bool) -> str:
    """Return the text that counts, of a call's steps so far.

    If the call `has_ended`, the last step is its reply. One that is all there is stays as it was
    written, with any reasoning.
    """
    if has_ended and not any(steps[:-1]):
        return steps[-1]
    texts = _without_reasoning(steps, spec)
    reply = texts.pop() if has_ended else ""
    for text in reversed(texts):
        # "Let me look" before a JSON reply would make it unreadable.
        fits = looks_like_json(text) if as_json else bool(text.strip())
        if fits and not _is_restated(text, reply, spec):
            reply = text + _BREAK + reply
    return reply


def _without_reasoning(steps: Sequence[str], spec: str) -> list[str]:
    """Return each step without its reasoning.

    Where a template opens the reasoning, it does so in every step. So a step that called a tool
    before it closed its reasoning has nothing else.
    """
    texts = [part_reasoning(step, spec).text for step in steps]
    template_opens_it = any(
        text != step and not step.lstrip().startswith(_START_OF_A_TAG)
        for step, text in zip(steps, texts, strict=True)
    )
    if not template_opens_it:
        return texts
    earlier = zip(steps[:-1], texts, strict=False)
    return [*("" if text == step else text for step, text in earlier), texts[-1]]


def _is_restated(text: str, later_text: str, spec: str) -> bool:
    """Return whether a step has moves, and the later ones make each of them again."""
    moves = _identities(text, spec)
    if not moves:
        return False
    later = {identity for move in _identities(later_text, spec) for identity in move}
    return all(later.intersection(move) for move in moves)


def _identities(text: str, spec: str) -> list[list[Hashable]]:
    """Return, for each point and each answer in a text, the keys by which it is known again."""
    identities: list[list[Hashable]] = []
    for move in read_reply(text, spec):
        if isinstance(move, NewPoint):
            identities.append(identities_of(move))
        elif isinstance(move, Answer):
            identities.append([move.point_id])
    return identities
