"""Lays out what came of a review as short Markdown, for a pull request or a chat."""

from itertools import chain

from drafthouse_tui.text import count
from drafthouse_tui.views.forge_text import inert_line
from drafthouse_tui.views.result import Agreement, Item, Part, Result

_AGREEMENT_WORDS = {Agreement.AWAITED: "not confirmed", Agreement.CONFIRMED: "confirmed"}


def result_markdown(result: Result, spec_name: str) -> str:
    """Return the whole result. It has no table, since few chats can show one."""
    paragraphs = [f"## Review of {inert_line(spec_name)}", *outcome_paragraphs(result)]
    for part in result.parts:
        paragraphs += part_paragraphs(part, f"### {part.topic.value}")
    if result.costs:
        paragraphs.append(" · ".join(result.costs))
    return "\n\n".join(paragraphs) + "\n"


def outcome_paragraphs(result: Result) -> list[str]:
    """Return the outcome, what limits the trust that it deserves, and how the points ended."""
    paragraphs = [
        f"**{result.headline}.** {inert_line(result.reason)}",
        *map(inert_line, result.cautions),
    ]
    if result.shares:
        total = count(sum(share.number for share in result.shares), "point")
        shares = ", ".join(f"{share.number} {share.word}" for share in result.shares)
        paragraphs.append(f"{total}: {shares}.")
    return paragraphs


def part_paragraphs(part: Part, heading: str) -> list[str]:
    """Return a heading with the part's note, and the list of the part's entries."""
    note = f" ({part.note})" if part.note else ""
    return [heading + note, "\n".join(map(_bullet, chain(*part.sections.values())))]


def _bullet(item: Item) -> str:
    line = f"- **{item.point_id}** " if item.point_id else "- "
    line += inert_line(item.text)
    facts = [item.priority or "", inert_line(item.section)]
    if item.size:
        facts.append(f"+{item.size.added} -{item.size.removed} words")
    if item.agreement:
        facts.append(_AGREEMENT_WORDS.get(item.agreement, ""))
    facts.append(inert_line(item.caveat))
    if any(facts):
        line += f" ({'; '.join(filter(None, facts))})"
    if item.detail:
        # Outside text must not start a line, where it could begin a heading or a list.
        line += f"  \n  → {inert_line(item.detail)}"
    return line
