"""The audit screen: why each agent ran, and exactly what it was sent and said."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from drafthouse_tui.audit.ledger import Acted, Decided
from drafthouse_tui.audit.trail import CallTrail
from drafthouse_tui.debate.vocabulary import CallPurpose
from drafthouse_tui.engine.review import Review
from drafthouse_tui.errors import DraftHouseError
from drafthouse_tui.store.history import Step
from drafthouse_tui.text import one_line
from drafthouse_tui.tui.base_app import app_of
from drafthouse_tui.tui.render.rows import Caption, Piece, Row, hanging, styled, wrapped
from drafthouse_tui.tui.screens.file import FileScreen
from drafthouse_tui.tui.themes import Palette
from drafthouse_tui.tui.widgets.hints import Hints
from drafthouse_tui.tui.widgets.list_view import ListView
from drafthouse_tui.tui.widgets.virtual_view import VirtualView
from drafthouse_tui.views.wording import usage_words


@dataclass(frozen=True, eq=False)
class _CallPiece(Piece):
    call: CallTrail
    name: str

    @property
    def subject(self) -> str:
        return str(self.call.dispatch.n)

    def render(self, width: int, palette: Palette) -> list[Row]:
        sent = self.call.dispatch
        why = self.call.decision
        result = self.call.result
        purpose = f" ({sent.purpose})" * (sent.purpose is not CallPurpose.TURN)
        when = f"  {sent.time.astimezone():%H:%M:%S}" if sent.time else ""
        heading = styled(
            (f"Round {sent.round} · {self.name}{purpose}", palette.role(sent.role) + palette.bold),
            (f"  {sent.actor}{when}", palette.muted),
        )
        facts = {
            "Why": f"{why.reason}" + f" (decided by {why.by})" * (why.by != "drafthouse")
            if why
            else "Not on record."
        }
        facts["Sent"] = f"prompt {sent.prompt_sha256[:12]}, to {sent.backend} {sent.model}"
        facts["Got"] = (
            "No result is on record: it is still running, or DraftHouse was killed meanwhile."
        )
        if result:
            used = f", {usage_words(result.usage)}" * bool(result.usage.input_tokens)
            got = f"reply {result.reply_sha256[:12]} in {result.seconds:g} s"
            facts["Got"] = f"{got}, {result.result}{used}. {result.failure or ''}"
        rows = [[], *wrapped(heading, width)]
        for label, words in facts.items():
            style = (
                palette.plain
                if label == "Why"
                else palette.bad
                if label == "Got" and result and result.failure
                else palette.muted
            )
            rows += hanging(
                styled((f"  {label:5}", palette.muted)), styled((one_line(words), style)), width
            )
        return rows


class AuditScreen(Screen[None]):
    DEFAULT_CSS = (
        "AuditScreen ListView { height: 1fr; border: round $primary; border-title-style: bold; }"
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,p", "read('prompt')", show=False),
        Binding("r", "read('reply')", show=False),
        Binding("escape,q,w", "close", show=False),
    ]

    def __init__(
        self, review: Review, items: Sequence[CallTrail | Decided | Acted], in_view: Step
    ) -> None:
        super().__init__()
        self._review = review
        self._list = ListView()
        self._calls = {str(item.dispatch.n): item for item in items if isinstance(item, CallTrail)}
        earlier = [
            call.dispatch
            for call in in_view.state.calls
            if in_view.seat in (None, call.seat) and call.dispatch
        ]
        self._list.show(
            [self._piece(item) for item in items], str(earlier[-1]) if earlier else None
        )

    def _piece(self, item: CallTrail | Decided | Acted) -> Piece:
        if isinstance(item, CallTrail):
            return _CallPiece(
                item, self._review.state.settings.name_of(item.dispatch.role, item.dispatch.seat)
            )
        if isinstance(item, Decided):
            return Caption(f"{item.stage.capitalize()}: {one_line(item.reason)}", gap=True)
        what = " ".join(filter(None, [item.event.replace("_", " "), item.point, item.decision]))
        return Caption(f"◆ {item.by}: {what}. {one_line(item.text, 300)}", "warning", gap=True)

    def compose(self) -> ComposeResult:
        self._list.border_title = "Why did this agent run?"
        yield from (
            self._list,
            Hints([("up down", "call"), ("enter", "prompt"), ("r", "reply"), ("escape", "close")]),
        )

    @on(VirtualView.Clicked)
    async def _read_clicked(self, message: VirtualView.Clicked) -> None:
        if message.double:
            await self.action_read("prompt")

    async def action_read(self, which: str) -> None:
        call = self._calls.get(self._list.selected or "")
        if call is None or call.result is None:
            app_of(self).toast("A prompt and its reply are stored when their call ends.")
            return
        name = call.result.prompt_file if which == "prompt" else call.result.reply_file
        try:
            text = await self._review.run(lambda record: record.read(record.steps[-1], name))
        except DraftHouseError as error:
            app_of(self).toast(str(error), trouble=True)
        else:
            self.app.push_screen(FileScreen(name, text))

    def action_close(self) -> None:
        if self.is_active:
            self.dismiss()
