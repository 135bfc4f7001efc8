"""What the person does to a point."""

from functools import partial

from drafthouse_tui.debate.state import Point
from drafthouse_tui.debate.vocabulary import Decision, Priority, Status
from drafthouse_tui.engine.actions import person, revisions
from drafthouse_tui.errors import InputError
from drafthouse_tui.spec.diff import hunks_of, unified_diff
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import count, one_line
from drafthouse_tui.tui.controls.base import Controls
from drafthouse_tui.tui.controls.handoff import offer_handoff
from drafthouse_tui.tui.controls.view import neighbour
from drafthouse_tui.tui.dialogs.batch import BatchDialog, is_a_question
from drafthouse_tui.tui.dialogs.decision import (
    Choice,
    Confirm,
    Decided,
    DecisionDialog,
    HandOff,
    Overrule,
    asks_to_confirm,
)
from drafthouse_tui.tui.dialogs.menu import Item, Menu
from drafthouse_tui.tui.dialogs.prompt import PromptDialog, Written
from drafthouse_tui.tui.render.decision import choice_pieces, decision_pieces
from drafthouse_tui.tui.render.diffs import HunkPiece
from drafthouse_tui.tui.render.rows import Caption, Piece
from drafthouse_tui.tui.widgets.composer import Composer
from drafthouse_tui.views.wording import earlier_ruling_words

_RULED = {Decision.FIX: "To be fixed", Decision.DISMISS: "Dismissed", Decision.DEFER: "Deferred"}


class PointControls(Controls):
    @property
    def waiting_ids(self) -> list[str]:
        """Questions first, then what could go in a batch, and last the choices to confirm."""
        waiting = self.review.state.needing_person
        flagged = sorted(
            waiting, key=lambda point: (not is_a_question(point), -point.priority.rank)
        )
        return [point.id for point in [*flagged, *self._to_confirm()]]

    def _to_confirm(self) -> list[Point]:
        return sorted(
            filter(asks_to_confirm, self.review.state.to_confirm),
            key=lambda point: -point.priority.rank,
        )

    async def do_next_for_you(self) -> None:
        if (point_id := neighbour(self.waiting_ids, self.panes.selected, 1)) is None:
            key = self.app.key
            self.app.toast(
                f"Nothing needs you. To step in, select a point ({key('next_point')}) and press {key('escalate')}."
            )
        else:
            await self.desk.select_live(point_id)

    @property
    def name_of_escalate(self) -> str:
        """What the key would do now, in a word."""
        point = self.desk.live_point
        if point is None:
            return "decide" if self.review.state.needing_person else "confirm"
        if asks_to_confirm(point):
            return "confirm"
        return "decide" if point.status is Status.FLAGGED else "escalate"

    def can_escalate(self) -> bool:
        return self.can_comment() or (
            self.review.writable and not self.panes.selected and bool(self.waiting_ids)
        )

    async def do_escalate(self) -> None:
        desk = self.desk
        point_id = (
            self.waiting_ids[0]
            if self.waiting_ids and not self.panes.selected
            else desk.need_point().id
        )
        await self._open_decision(point_id)

    async def _open_decision(self, point_id: str) -> None:
        desk = self.desk
        if not asks_to_confirm(self.review.state.points[point_id]):
            await desk.act(partial(person.flag, point_id=point_id))
        await desk.select_live(point_id)
        state = desk.on_show.state
        point = state.points[point_id]
        composer = Composer(desk.unsent_texts, f"ruling on {point_id}", "How should it be fixed?")
        if asks_to_confirm(point):
            heading = f"Decided for you · {len(self._to_confirm())} to confirm"
            dialog = DecisionDialog(point, choice_pieces(point, state), composer, heading)
        else:
            document = await self.review.document_at(desk.on_show)
            dialog = DecisionDialog(point, decision_pieces(point, state, document), composer)
        desk.show(dialog, partial(self._decided, point))

    async def _decided(self, point: Point, decided: Decided) -> None:
        match decided:
            case HandOff():
                await offer_handoff(self.desk, point.id)
            case Choice(decision, text):
                await self._rule([point.id], decision, text)
            case Confirm():
                seen = [choice.text for choice in point.unconfirmed_choices]
                await self.desk.act(partial(person.confirm, point_id=point.id, seen=seen))
                await self._go_to_next_choice()
            case Overrule():
                await self.desk.act(partial(revisions.overrule, point_id=point.id))
                await self._go_to_next_choice()

    async def _go_to_next_choice(self) -> None:
        """So that each takes one key."""
        if waiting := self._to_confirm():
            await self._open_decision(waiting[0].id)
            await self.desk.dialog_is_up()
        else:
            await self.desk.select_live(None)
            self.panes.summary.action_to_start()

    def can_take_ruling(self) -> bool:
        point = self.desk.live_point
        return (
            self.review.writable and point is not None and earlier_ruling_words(point) is not None
        )

    async def do_take_ruling(self) -> None:
        point = self.desk.need_point()
        if point.resembles is None or earlier_ruling_words(point) is None:
            raise InputError(f"{point.id} shows no earlier ruling of yours to take.")
        await self._rule([point.id], point.resembles.decision, point.resembles.text)

    async def _rule(self, point_ids: list[str], decision: Decision, text: str = "") -> None:
        await self.desk.act(
            partial(person.rule, point_ids=point_ids, decision=decision, text=text), sets_going=True
        )
        for point_id in point_ids:
            self.desk.unsent_texts.keep(f"ruling on {point_id}", "")
        # Left selected, the point would be taken up again by an `e` that was meant for the next one.
        await self.desk.select_live(None)
        self.panes.summary.action_to_start()
        self.panes.debate.action_to_end()

    def can_comment(self) -> bool:
        return self.review.writable and self.desk.live_point is not None

    can_priority = can_comment

    def do_comment(self) -> None:
        point = self.desk.need_point()
        draft = f"comment on {point.id}"
        composer = Composer(
            self.desk.unsent_texts, draft, "An agent reads it when the point next comes to it"
        )

        async def send(written: Written) -> None:
            await self.desk.act(
                partial(person.comment, point_id=point.id, text=written.text), draft=draft
            )
            await self.desk.select_live(point.id)

        self.desk.show(PromptDialog(f"Comment on {point.id}", _about(point), composer), send)

    def do_priority(self) -> None:
        point = self.desk.need_point()
        lowest = self.review.state.settings.fail_on

        async def change(name: str) -> None:
            await self.desk.act(
                partial(person.reprioritise, point_id=point.id, priority=Priority(name))
            )
            await self.desk.select_live(point.id)

        items = [
            Item(level, level, "blocks" * (level.rank >= lowest.rank), level[0].lower())
            for level in Priority
        ]
        self.desk.show(
            Menu(f"Priority of {point.id}", items, _about(point), point.priority), change
        )

    def can_reopen(self) -> bool:
        return self.can_comment() and bool(
            self.desk.live_point and self.desk.live_point.status.finished
        )

    def do_reopen(self) -> None:
        point = self.desk.need_point()
        if not point.status.finished:
            raise InputError(
                f"{point.id} is {point.status}, and only a finished point can be reopened."
            )
        draft = f"reason to reopen {point.id}"

        async def send(written: Written) -> None:
            await self.desk.act(
                partial(person.reopen, point_id=point.id, reason=written.text),
                sets_going=True,
                draft=draft,
            )
            await self.desk.select_live(point.id)

        composer = Composer(self.desk.unsent_texts, draft, "Why? It goes back to the implementer")
        self.desk.show(
            PromptDialog(f"Reopen {point.id}", _about(point), composer, may_be_empty=True), send
        )

    def can_revert(self) -> bool:
        return (
            self.can_comment()
            and self.review.state.kept_fix_of(self.panes.selected or "") is not None
        )

    async def do_revert(self) -> None:
        point = self.desk.need_point()

        def preview(record: Record) -> tuple[int, str]:
            fix, text = revisions.without_fix(record, point.id)
            return fix.round, unified_diff(
                record.document_at(record.steps[-1]), record.document(text)
            )

        round_number, diff = await self.review.run(preview)

        async def revert(_: str) -> None:
            await self.desk.act(partial(revisions.revert, point_id=point.id))
            await self.desk.select_live(point.id)

        hunks = [HunkPiece(hunk) for hunk in hunks_of(diff)]
        item = Item("revert", "Make this change, and flag the point", hotkey="y")
        self.desk.show(
            Menu(
                f"Revert the fix for {point.id}, of round {round_number}",
                [item],
                [*hunks, Caption("")],
            ),
            revert,
        )

    def can_batch(self) -> bool:
        return self.review.writable and bool(self._unfinished())

    def _unfinished(self) -> list[Point]:
        return [
            p
            for _, points in self.panes.filter.groups(self.review.state)
            for p in points
            if not p.status.finished
        ]

    def do_batch(self) -> None:
        self.desk.need_writable()
        if not (points := self._unfinished()):
            raise InputError(
                "No point is unfinished"
                + (" under this filter." if str(self.panes.filter) else ".")
            )

        async def rule(ruling: tuple[list[str], Decision]) -> None:
            # An agent may have closed some while the dialog was open, and a ruling would reopen or relabel those.
            left = [
                name for name in ruling[0] if not self.review.state.points[name].status.finished
            ]
            if left:
                await self._rule(left, ruling[1])
            closed = f" {len(ruling[0]) - len(left)} had been closed meanwhile." * (
                left != ruling[0]
            )
            self.app.toast(f"{_RULED[ruling[1]]}: {count(len(left), 'point')}.{closed}")

        self.desk.show(BatchDialog(points), rule)


def _about(point: Point) -> list[Piece]:
    return [Caption(one_line(point.title), "plain", bold=True), Caption("")]
