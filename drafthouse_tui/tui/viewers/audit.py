"""Shows the audit trail: why each agent ran, and exactly what it was sent and what it said."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from rich.style import Style
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen

from drafthouse_tui.audit.ledger import Acted, Decided, Returned
from drafthouse_tui.audit.trail import CallTrail
from drafthouse_tui.debate.vocabulary import ENGINE_ACTOR, CallPurpose
from drafthouse_tui.engine.session import Session
from drafthouse_tui.errors import DraftHouseError
from drafthouse_tui.store.history import Step
from drafthouse_tui.text import one_line
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.base_app import app_of
from drafthouse_tui.tui.render.rows import Caption, Piece, Row, hanging, styled, wrapped
from drafthouse_tui.tui.themes import Palette, Tone
from drafthouse_tui.tui.viewers.file import FileScreen
from drafthouse_tui.tui.widgets.hints import Hints, fixed_hint
from drafthouse_tui.tui.widgets.list_view import ListView
from drafthouse_tui.tui.widgets.virtual_view import VirtualView
from drafthouse_tui.views.costs import usage_words

_HASH_DIGITS = 12
_LONGEST_TEXT = 300
_HINTS = [
    fixed_hint("call", "up", "down"),
    fixed_hint("prompt", "enter"),
    fixed_hint("reply", "r"),
    fixed_hint("close", "escape"),
]


@dataclass(frozen=True, eq=False)
class _CallPiece(Piece):
    """Draws one call: who ran, why, what was sent and what came back."""

    call: CallTrail
    name: str

    @property
    def subject(self) -> str:
        """Return the number of the call's line in the ledger, by which it is selected."""
        return str(self.call.dispatch.n)

    def render(self, width: int, palette: Palette) -> list[Row]:
        """Return a blank row, the heading, and the three facts about the call."""

        def fact(label: str, words: str, style: Style) -> list[Row]:
            margin = styled((f"  {label:5}", palette.muted))
            return hanging(margin, styled((one_line(words), style)), width)

        result = self.call.result
        result_style = palette.bad if result and result.failure else palette.muted
        return [
            [],
            *wrapped(self._heading(palette), width),
            *fact("Why", self._why(), palette.plain),
            *fact("Sent", self._sent(), palette.muted),
            *fact("Got", self._got(), result_style),
        ]

    def _heading(self, palette: Palette) -> Text:
        sent = self.call.dispatch
        title = f"Round {sent.round} · {self.name}"
        if sent.purpose is not CallPurpose.TURN:
            title += f" ({sent.purpose})"
        details = f"  {sent.actor}"
        if sent.time:
            details += f"  {sent.time.astimezone():%H:%M:%S}"
        return styled((title, palette.role(sent.role) + palette.bold), (details, palette.muted))

    def _why(self) -> str:
        decision = self.call.decision
        if decision is None:
            return "Not on record."
        if decision.by == ENGINE_ACTOR:
            return decision.reason
        return f"{decision.reason} (decided by {decision.by})"

    def _sent(self) -> str:
        sent = self.call.dispatch
        return f"prompt {sent.prompt_sha256[:_HASH_DIGITS]}, to {sent.backend} {sent.model}"

    def _got(self) -> str:
        result = self.call.result
        if result is None:
            return (
                "No result is on record: it is still running, or DraftHouse was killed meanwhile."
            )
        digest = result.reply_sha256[:_HASH_DIGITS]
        words = f"reply {digest} in {result.seconds:g} s, {result.result}"
        if result.usage.input_tokens:
            words += f", {usage_words(result.usage)}"
        return f"{words}. {result.failure or ''}"


class AuditScreen(Screen[None]):
    """Lists the ledger's calls, decisions and actions, and opens a call's prompt or reply."""

    DEFAULT_CSS = (
        "AuditScreen ListView { height: 1fr; border: round $primary; border-title-style: bold; }"
    )
    BINDINGS: ClassVar[list[BindingType]] = keys.fixed_bindings(keys.FIXED_IN_AUDIT)

    def __init__(
        self, session: Session, items: Sequence[CallTrail | Decided | Acted], in_view: Step
    ) -> None:
        super().__init__()
        self._session = session
        self._list = ListView()
        self._calls = {str(item.dispatch.n): item for item in items if isinstance(item, CallTrail)}
        self._list.show([self._piece(item) for item in items], _last_call_of(in_view))

    def compose(self) -> ComposeResult:
        """Lay out the list and the footer."""
        self._list.border_title = "Why did this agent run?"
        yield self._list
        yield Hints(_HINTS)

    async def action_read_prompt(self) -> None:
        """Open the prompt of the selected call."""
        if result := self._selected_result():
            await self._open_file(result.prompt_file)

    async def action_read_reply(self) -> None:
        """Open the reply of the selected call."""
        if result := self._selected_result():
            await self._open_file(result.reply_file)

    def action_close(self) -> None:
        """Go back, unless a key just before this one already has."""
        if self.is_active:
            self.dismiss()

    @on(VirtualView.Clicked)
    async def _read_clicked(self, message: VirtualView.Clicked) -> None:
        if message.double:
            await self.action_read_prompt()

    def _piece(self, item: CallTrail | Decided | Acted) -> Piece:
        if isinstance(item, CallTrail):
            settings = self._session.reader.state.settings
            return _CallPiece(item, settings.name_of(item.dispatch.role, item.dispatch.seat))
        if isinstance(item, Decided):
            return Caption(f"{item.stage.capitalize()}: {one_line(item.reason)}", gap=True)
        parts = (item.event.replace("_", " "), item.point, item.decision)
        what = " ".join(part for part in parts if part)
        text = one_line(item.text, _LONGEST_TEXT)
        return Caption(f"◆ {item.by}: {what}. {text}", Tone.WARNING, gap=True)

    def _selected_result(self) -> Returned | None:
        """Return how the selected call ended. If it has not, tell the person so."""
        call = self._calls.get(self._list.selected or "")
        if call is None or call.result is None:
            app_of(self).toast("A prompt and its reply are stored when their call ends.")
            return None
        return call.result

    async def _open_file(self, name: str) -> None:
        try:
            text = await self._session.read_file(name)
        except DraftHouseError as error:
            app_of(self).toast(str(error), trouble=True)
        else:
            self.app.push_screen(FileScreen(name, text))


def _last_call_of(step: Step) -> str | None:
    """Return the subject of the latest call up to a step, by the step's own seat if it has one."""
    for call in reversed(step.state.calls):
        if call.dispatch and step.seat in (None, call.seat):
            return str(call.dispatch)
    return None
