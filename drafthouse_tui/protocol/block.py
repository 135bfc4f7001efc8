"""One heading of a Markdown reply with all that stands under it, and the moves that it amounts to."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from drafthouse_tui.debate.vocabulary import Priority
from drafthouse_tui.protocol import words
from drafthouse_tui.protocol.moves import Answer, Garbled, Move, NewPoint, Stance
from drafthouse_tui.spec.edits import Edit

_NO_TITLE = "a LOCATION or PRIORITY line has no '### title' heading of its own above it"
RULE = re.compile(r"\s*([-=*_])(?:\s*\1){2,}\s*$")


@dataclass
class Block:
    """A heading and what has been seen under it."""

    heading: str
    depth: int
    headline: words.Headline | None = None
    stance: Stance | None = None
    fields: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    body: list[str] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    flaw: str | None = None
    signed_off: bool = False
    untaken: set[str] = field(default_factory=set)
    """LOCATION and PRIORITY lines that were not its own, and had no title to start a point with."""

    @property
    def has_firm_verdict(self) -> bool:
        """ "R1-02: Fixed, but it adds a race" may yet turn out to be a title."""
        headline = self.headline
        return bool(self.stance and headline and (not headline.remark or self.stance in headline.rest))

    @property
    def hides_a_point(self) -> bool:
        # A verdict that keeps its point open may restate where and how bad it is.
        restates = self.stance is not None and not self.stance.closes
        return self.untaken == {"location", "priority"} and not restates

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
    return _own_moves(block) + [Garbled(_NO_TITLE)] * block.hides_a_point


def _own_moves(block: Block) -> list[Move]:
    lines = list(block.body)
    while lines and (not lines[-1].strip() or RULE.match(lines[-1])):
        lines.pop()
    body = re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
    if block.is_point:
        return [_point_of(block, body)]
    if block.headline is None:
        return []
    evidence = tuple(location for value in block.fields["evidence"] for location in words.read_locations(value))
    options = tuple(option for option in block.fields["option"] if option)
    lead = block.headline.remark if block.stance else block.headline.rest.lstrip(":–—- ")
    body = f"{lead}\n{body}".strip()
    # Where one heading answers several points, the first has the edits and the others rely on them.
    return [
        Answer(point_id, block.stance, body, evidence, () if index else tuple(block.edits), options, block.flaw)
        for index, point_id in enumerate(block.headline.point_ids)
    ]


def _point_of(block: Block, body: str) -> Move:
    title, fields = words.clean_title(block.heading), block.fields
    if not title:
        return Garbled(_NO_TITLE)
    return NewPoint(
        title,
        body,
        location=words.unwrapped("".join(fields["location"])),
        priority=words.read_priority("".join(fields["priority"])) or Priority.MEDIUM,
        scope=words.read_scope("".join(fields["scope"])),
        depends=tuple(words.read_depends(" ".join(fields["depends"]))),
        quotes=tuple(quote for quote in fields["quote"] if words.bare(quote).lower() not in ("", "none", "n/a", "-")),
    )
