"""One heading of a Markdown reply with all that stands under it, and the moves that it amounts to."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from drafthouse_tui.protocol.moves import Answer, Garbled, Move, NewPoint, Stance
from drafthouse_tui.protocol.parsing import values
from drafthouse_tui.spec.editing.edits import Edit

_NO_TITLE = "a LOCATION or PRIORITY line has no '### title' heading of its own above it"
_ONLY_A_QUOTE = "a heading has a QUOTE, but no LOCATION or PRIORITY line that can be read"
RULE = re.compile(r"\s*([-=*_])(?:\s*\1){2,}\s*$")


@dataclass
class Block:
    """A heading and what has been seen under it."""

    heading: str
    depth: int
    headline: values.Headline | None = None
    stance: Stance | None = None
    fields: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    body: list[str] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    flaw: str | None = None
    signed_off: bool = False
    untaken: set[str] = field(default_factory=set)
    """LOCATION and PRIORITY lines that were not its own, and had no title to start a point with."""
    other_priorities: list[str] = field(default_factory=list)
    """The values of PRIORITY lines that were unreadable, or came after the first."""

    @property
    def has_firm_verdict(self) -> bool:
        """ "R1-02: Fixed, but it adds a race" may yet turn out to be a title."""
        headline = self.headline
        return bool(
            self.stance and headline and (not headline.remark or self.stance in headline.rest)
        )

    @property
    def hides_a_point(self) -> bool:
        # A verdict that keeps its point open may restate where and how bad it is.
        restates = self.stance is not None and not self.stance.closes
        return self.untaken == {"location", "priority"} and not restates

    @property
    def text(self) -> str:
        """All that it says, in no particular order."""
        values = [f"{key}: {value}" for key, values in self.fields.items() for value in values]
        return "\n".join([self.heading, *values, *self.body])

    @property
    def is_point(self) -> bool:
        if self.stance:
            return not self.has_firm_verdict and bool(self.fields["priority"])
        return bool(self.fields["location"] or self.fields["priority"])

    @property
    def is_move(self) -> bool:
        return self.is_point or self.headline is not None

    @property
    def takes_edits(self) -> bool:
        return self.stance is not None and self.stance.takes_edits


def moves_of(block: Block) -> list[Move]:
    moves = _own_moves(block)
    if block.hides_a_point:
        moves.append(Garbled(_NO_TITLE, 1, block.text))
    elif block.heading and block.fields["quote"] and not block.is_move:
        moves.append(Garbled(_ONLY_A_QUOTE, 1, block.text))
    return moves


def _own_moves(block: Block) -> list[Move]:
    lines = list(block.body)
    while lines and (not lines[-1].strip() or RULE.match(lines[-1])):
        lines.pop()
    body = re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
    if block.is_point:
        return [_point_of(block, body)]
    if block.headline is None:
        return []
    evidence = tuple(
        location for value in block.fields["evidence"] for location in values.read_locations(value)
    )
    options = tuple(option for option in block.fields["option"] if option)
    lead = block.headline.remark if block.stance else block.headline.rest.lstrip(":–—- ")
    body = f"{lead}\n{body}".strip()
    decides = tuple(
        values.unwrapped(choice)
        for choice in block.fields["decides"]
        if values.says_something(choice)
    )
    # Where one heading answers several points, the first has the edits and the others rely on them.
    first_id, *other_ids = block.headline.point_ids
    first = Answer(
        first_id, block.stance, body, evidence, tuple(block.edits), options, block.flaw, decides
    )
    if block.other_priorities:
        first = replace(first, priority=values.read_priority(block.other_priorities[-1]))
    return [
        first,
        *(replace(first, point_id=point_id, edits=(), decides=()) for point_id in other_ids),
    ]


def _point_of(block: Block, body: str) -> Move:
    title = values.clean_title(block.heading)
    fields = block.fields
    if not title:
        return Garbled(_NO_TITLE, 1, block.text)
    readable_others = [
        value
        for value in block.other_priorities
        if len(value.split()) == 1 and values.read_priority(value)
    ]
    said = [*fields["priority"], *readable_others] if fields["priority"] else block.other_priorities
    priority, flaw = values.settle_priority(said)
    return NewPoint(
        title,
        body,
        location=values.unwrapped("".join(fields["location"])),
        priority=priority,
        scope=values.read_scope("".join(fields["scope"])),
        depends=tuple(values.read_depends(" ".join(fields["depends"]))),
        quotes=tuple(
            quote
            for quote in fields["quote"]
            if values.bare(quote).lower() not in ("", "none", "n/a", "-")
        ),
        flaw=flaw,
    )
