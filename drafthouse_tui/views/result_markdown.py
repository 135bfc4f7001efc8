"""Lays out what came of a review as short Markdown, for a pull request or a chat."""

import re
from itertools import chain

from drafthouse_tui.text import count, one_line
from drafthouse_tui.views.result import Agreement, Item, Part, Result

_CODE_SPAN = re.compile(r"((?<!`)`[^`]+`(?!`))")
_MARKUP = re.compile(
    r"""
    [\\`*\[\]<|~&$]
    | (?<![^\W_])_ | _(?![^\W_])    # An underscore within a word is no emphasis.
    """,
    re.VERBOSE,
)
_MENTION_OR_TICKET = re.compile(r"@(?=\w)|#(?=\d)")
_AGREEMENT_WORDS = {Agreement.AWAITED: "not confirmed", Agreement.CONFIRMED: "confirmed"}


def result_markdown(result: Result, spec_name: str) -> str:
    """Return the whole result. It has no table, since few chats can show one."""
    paragraphs = [
        f"## Review of {_text(spec_name)}",
        f"**{result.headline}.** {_text(result.reason)}",
        *map(_text, result.cautions),
    ]
    if result.shares:
        total = count(sum(share.number for share in result.shares), "point")
        shares = ", ".join(f"{share.number} {share.word}" for share in result.shares)
        paragraphs.append(f"{total}: {shares}.")
    for part in result.parts:
        paragraphs.append(_heading(part))
        paragraphs.append("\n".join(map(_bullet, chain(*part.sections.values()))))
    if result.costs:
        paragraphs.append(" · ".join(result.costs))
    return "\n\n".join(paragraphs) + "\n"


def _heading(part: Part) -> str:
    note = f" ({part.note})" if part.note else ""
    return f"### {part.topic.value}{note}"


def _bullet(item: Item) -> str:
    line = f"- **{item.point_id}** " if item.point_id else "- "
    line += _text(item.text)
    facts = [item.priority or "", _text(item.section)]
    if item.size:
        facts.append(f"+{item.size.added} -{item.size.removed} words")
    if item.agreement:
        facts.append(_AGREEMENT_WORDS.get(item.agreement, ""))
    facts.append(item.caveat)
    if any(facts):
        line += f" ({'; '.join(filter(None, facts))})"
    if item.detail:
        # Outside text must not start a line, where it could begin a heading or a list.
        line += f"  \n  → {_text(item.detail)}"
    return line


def _text(words: str) -> str:
    """Return outside text on one line, with its code as code, and with no other markup.

    A joiner after @ and # keeps a code host from notifying a person or linking a ticket.
    """
    stretches = _CODE_SPAN.split(one_line(words))
    # The split leaves the code at the odd places.
    for index in range(0, len(stretches), 2):
        escaped = _MARKUP.sub(r"\\\g<0>", stretches[index])
        stretches[index] = _MENTION_OR_TICKET.sub("\\g<0>\N{WORD JOINER}", escaped)
    return "".join(stretches)
