"""Finds the note that `drafthouse hook` puts in a plan's file, which is no part of the plan."""

import re

OPENING = "DraftHouse: this plan was"
OPEN_POINT = "Still open:"
UNCONFIRMED_CHOICE = "Not confirmed by the user, in"

_HEADLINE = rf"> {OPENING} (?:NOT )?reviewed\b.*\n?"
_DETAIL = rf"(?:> ?\r?\n)?> - (?:{OPEN_POINT}|{UNCONFIRMED_CHOICE}) .*\n?"
_OUR_LINE = re.compile(rf"^(?:{_HEADLINE}|{_DETAIL})", re.MULTILINE)
_NOTE = re.compile(rf"^(?P<quote>{_HEADLINE}(?:>.*\n?)*)(?P<gap>\r?\n|)", re.MULTILINE)
_VERBATIM_BLOCKS = ("fence", "html_block")


def without_note(plan: str) -> str:
    """Return a plan as its author wrote it, even if they have since moved our note.

    Their own lines in its quote stay, and so does an example of one in a block of code.
    """
    if not _NOTE.search(plan):
        return plan
    verbatim = _verbatim_lines(plan)

    def what_stays(note: re.Match[str]) -> str:
        if plan.count("\n", 0, note.start()) in verbatim:
            return note[0]
        their_lines = _OUR_LINE.sub("", note["quote"])
        return their_lines + note["gap"] if their_lines else ""

    return _NOTE.sub(what_stays, plan)


def without_new_note(in_file: str, taken_in: str) -> str:
    """Return a file's text without any note that it has gained since a review took it in."""
    was_taken_with_one = without_note(taken_in) != taken_in
    return in_file if was_taken_with_one else without_note(in_file)


def _verbatim_lines(plan: str) -> set[int]:
    # Few texts have a note, so the rest need not load the parser.
    from markdown_it import MarkdownIt

    # The parser would also end a line at a lone carriage return.
    text = plan.replace("\r", "")
    numbers: set[int] = set()
    for token in MarkdownIt().parse(text):
        if token.type in _VERBATIM_BLOCKS and token.map:
            numbers.update(range(*token.map))
    return numbers
