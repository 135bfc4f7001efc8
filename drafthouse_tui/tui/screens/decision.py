"""The decision dialog: the passage, both sides' last words and the options. One key rules."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.passages import passages
from drafthouse_tui.debate.state import Entry, Point, State
from drafthouse_tui.debate.vocabulary import Decision, FlagCause, Role
from drafthouse_tui.debate.wording import FLAG_REASONS, describe
from drafthouse_tui.spec.blocks import BlockKind
from drafthouse_tui.spec.document import Document
from drafthouse_tui.spec.text import one_line
from drafthouse_tui.tui.render.entries import entry_details, speech_rows
from drafthouse_tui.tui.render.rows import Caption, Piece, Row, hanging, highlighted_row, styled, wrapped
from drafthouse_tui.tui.render.spec import SpecPiece
from drafthouse_tui.tui.render.summary import point_headline
from drafthouse_tui.tui.themes import Palette, palette_named
from drafthouse_tui.tui.widgets.virtual_view import VirtualView

_PASSAGES_SHOWN = 4
_EXCERPT_ROWS = 8
_KEYS = (("r", "reviewer (fix)"), ("i", "implementer (dismiss)"), ("w", "write"), ("f", "defer"), ("esc", "later"))


@dataclass(frozen=True)
class Choice:
    decision: Decision
    text: str = ""


@dataclass(frozen=True, eq=False)
class _Question:
    """The point and its options. They come first, so that a small screen needs no scrolling to rule."""

    point: Point
    point_id: None = None
    key: Hashable = "question"

    def render(self, width: int, palette: Palette) -> list[Row]:
        point = self.point
        rows = point_headline(point, width, palette)
        if point.flag_cause and point.flag_cause is not FlagCause.ESCALATED:
            rows += wrapped(styled((f"  Flagged: {FLAG_REASONS[point.flag_cause]}.", palette.muted)), width)
        for number, option in enumerate(point.options, 1):
            note = (" (recommended)" if number == 1 and len(point.options) > 1 else "", palette.muted)
            lead = styled((f" {number} ", palette.alert), " ")
            rows += [[]] * (number == 1) + hanging(lead, styled(one_line(option), note), width)
        return rows


@dataclass(frozen=True)
class _Excerpt:
    """Of a long block, only the rows around the passage, so that the agents' words stay in sight."""

    block: SpecPiece
    point_id: None = None
    key: Hashable = "excerpt"

    def render(self, width: int, palette: Palette) -> list[Row]:
        rows = self.block.render(width, palette)
        start = max(0, min(highlighted_row(rows, palette) - 2, len(rows) - _EXCERPT_ROWS))
        cut = wrapped(styled(("⋮", palette.muted)), width)
        return cut * (start > 0) + rows[start : start + _EXCERPT_ROWS] + cut * (start + _EXCERPT_ROWS < len(rows))


@dataclass(frozen=True, eq=False)
class _LastWords:
    entry: Entry
    point_id: None = None
    key: Hashable = "last words"

    def render(self, width: int, palette: Palette) -> list[Row]:
        event, wording = self.entry.event, describe(self.entry)
        name = (event.role.title(), palette.role(event.role) + palette.bold)
        heading = styled(name, (f"  {wording.verb}, round {event.round}", palette.muted))
        # The options and the quoted passage are on show already.
        brief = isinstance(event, ev.Raised | ev.Escalated) and wording.body
        body = speech_rows(wording.body, width, palette) if brief else entry_details(self.entry, width, palette)
        return [[], *wrapped(heading, width), *body]


class DecisionDialog(ModalScreen[Choice | None]):
    AUTO_FOCUS = "VirtualView"
    DEFAULT_CSS = """
    DecisionDialog { align: center middle; background: $background 70%; }
    DecisionDialog > Vertical {
        width: 110;
        max-width: 100%;
        height: auto;
        border: round $warning;
        border-title-style: bold;
        background: $surface;
    }
    DecisionDialog #keys { height: auto; padding: 0 1; border-top: solid $faint; }
    DecisionDialog Input { display: none; margin: 0 1; background: $panel; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            Binding(str(n), f"option({n})", "option", id=f"option_{n}", tooltip="Have it fixed by that option")
            for n in range(1, 10)
        ),
        Binding("r", "rule('fix')", "reviewer", id="side_reviewer", tooltip="Side with the reviewer: have it fixed"),
        Binding(
            "i", "rule('dismiss')", "implementer", id="side_implementer", tooltip="Side with the implementer: dismiss"
        ),
        Binding("w", "write", "write", id="write_ruling", tooltip="Write how it is to be fixed"),
        Binding("f", "rule('defer')", "defer", id="defer", tooltip="Put it off; it no longer blocks"),
        Binding("escape", "back", "later", id="decide_later", tooltip="Close with no ruling"),
    ]

    def __init__(self, point: Point, state: State, document: Document) -> None:
        super().__init__()
        self._point = point
        self._pieces = [_Question(point), *_passage_pieces(point, state, document), *_last_words(point)]
        self._view = VirtualView()
        self._input = Input(placeholder="How should it be fixed? Enter rules, Esc goes back.", compact=True)
        self._ruled = False

    def compose(self) -> ComposeResult:
        palette = palette_named(self.app.theme)
        keys = styled(*(part for key, says in _KEYS for part in ((key, palette.primary + palette.bold), f" {says}   ")))
        keys.rstrip()
        with Vertical() as box:
            box.border_title = "Your decision"
            yield from (self._view, Static(keys, id="keys"), self._input)

    def on_mount(self) -> None:
        self._view.set_pieces(self._pieces)
        self._fit()

    def on_resize(self) -> None:
        self._fit()

    def _fit(self) -> None:
        width, height = self.app.size
        self._view.fit_height(min(width, 110) - 2, height - 4 - self._input.display)

    def action_option(self, number: int) -> None:
        if number <= len(self._point.options):
            self._close(Choice(Decision.FIX, self._point.options[number - 1]))

    def action_rule(self, decision: str) -> None:
        self._close(Choice(Decision(decision)))

    def action_write(self) -> None:
        self._input.display = True
        self._fit()
        self.set_focus(self._input)

    @on(Input.Submitted)
    def _rule_in_own_words(self, message: Input.Submitted) -> None:
        if message.value.strip():
            self._close(Choice(Decision.FIX, message.value))

    def action_back(self) -> None:
        if self._input.display:
            self._input.display = False
            self._fit()
            self.set_focus(self._view)
        else:
            self._close(None)

    def _close(self, choice: Choice | None) -> None:
        # A second key can arrive before the dialog has gone.
        if not self._ruled:
            self._ruled = True
            self.dismiss(choice)


def _passage_pieces(point: Point, state: State, document: Document) -> list[Piece]:
    spans = passages(point, state, document) if document.blocks else []
    indexes = list(dict.fromkeys(document.block_index_of(span.start) for span in spans))
    pieces: list[Piece] = []
    for index in indexes[:_PASSAGES_SHOWN]:
        block = document.blocks[index]
        section = document.section_at(block.start)
        pieces.append(Caption(f"Spec  {section.heading}, line {block.start + 1}", "primary", bold=True, gap=True))
        # For an omission the mark is on the heading, and what is worth reading is the text under it.
        under_heading = block.kind is BlockKind.HEADING and document.blocks_in(block.end, section.own_end)
        if under_heading or block.kind is not BlockKind.HEADING:
            pieces.append(_Excerpt(SpecPiece.of(document, index + bool(under_heading), spans, first=True)))
    if point.quote_edited_by:
        pieces.append(Caption(f"The quoted text has since been edited by {point.quote_edited_by}."))
    if not point.raised.grounded:
        pieces.append(Caption("The reviewer's quote was not in the spec.", "warning", gap=not pieces))
    return pieces


def _last_words(point: Point) -> list[Piece]:
    spoken = {entry.event.role: entry for entry in point.thread if not entry.warning}
    entries = [spoken[role] for role in (Role.REVIEWER, Role.IMPLEMENTER) if role in spoken]
    return [_LastWords(entry) for entry in sorted(entries, key=lambda entry: entry.event.seq)]
