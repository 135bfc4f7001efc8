"""Carries out the keys that change the selected point without ruling on it."""

from dataclasses import dataclass

from drafthouse_tui.debate.state import Point
from drafthouse_tui.debate.vocabulary import Priority
from drafthouse_tui.engine.session import Session
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.unsent import UnsentTexts
from drafthouse_tui.spec.diff import hunks_of
from drafthouse_tui.tui.controls.handler import Handler, Handlers
from drafthouse_tui.tui.deciding.offers import fixer_in
from drafthouse_tui.tui.deciding.pieces.sentence import Sentence
from drafthouse_tui.tui.dialogs.menu import Item, Menu
from drafthouse_tui.tui.dialogs.prompt import PromptDialog, Written
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.render.diffs import HunkPiece
from drafthouse_tui.tui.render.rows import Caption, Piece
from drafthouse_tui.tui.services.composing import new_composer
from drafthouse_tui.tui.services.jobs import Jobs
from drafthouse_tui.tui.services.scrubber import Scrubber
from drafthouse_tui.tui.services.selection import Selection
from drafthouse_tui.tui.services.unsent_names import PointText
from drafthouse_tui.tui.themes import Tone
from drafthouse_tui.views.terms import status_word


@dataclass
class PointControls:
    """Comments on a point, changes its priority, reopens it, or reverts its fix."""

    session: Session
    jobs: Jobs
    scrubber: Scrubber
    selection: Selection
    unsent: UnsentTexts

    def handlers(self) -> Handlers:
        """Return the handlers of the keys that need a selected point."""
        return {
            Action.COMMENT: Handler(self._comment, self.selection.can_act_on_point),
            Action.PRIORITY: Handler(self._change_priority, self.selection.can_act_on_point),
            Action.REOPEN: Handler(self._reopen, self._can_reopen),
            Action.REVERT: Handler(self._revert, self._can_revert),
        }

    def _comment(self) -> None:
        point = self.selection.require_point()
        unsent_name = PointText.COMMENT.name_for(point.id)

        async def send(written: Written) -> None:
            await self.session.comment(point.id, written.text)
            self.unsent.keep(unsent_name, "")
            await self.scrubber.select_live(point.id)

        placeholder = "An agent reads it when the point next comes to it"
        composer = new_composer(self.unsent, unsent_name, placeholder)
        dialog = PromptDialog(f"Comment on {point.id}", title_pieces(point), composer)
        self.jobs.show_dialog(dialog, send)

    def _change_priority(self) -> None:
        point = self.selection.require_point()
        lowest_that_blocks = self.session.reader.state.settings.fail_on

        async def change(name: str) -> None:
            await self.session.reprioritise(point.id, Priority(name))
            await self.scrubber.select_live(point.id)

        items = []
        for level in Priority:
            detail = "blocks" if level.rank >= lowest_that_blocks.rank else ""
            items.append(Item(level, level, detail, hotkey=level[0].lower()))
        menu = Menu(f"Priority of {point.id}", items, title_pieces(point), selected=point.priority)
        self.jobs.show_dialog(menu, change)

    def _can_reopen(self) -> bool:
        point = self.selection.point_to_act_on
        return point is not None and point.status.finished

    def _reopen(self) -> None:
        point = self.selection.require_point()
        if not point.status.finished:
            status = status_word(point.status)
            raise InputError(f"{point.id} is {status}, and only a finished point can be reopened.")
        unsent_name = PointText.REASON_TO_REOPEN.name_for(point.id)

        async def send(written: Written) -> None:
            await self.session.reopen(point.id, written.text)
            self.unsent.keep(unsent_name, "")
            await self.scrubber.select_live(point.id)

        placeholder = f"Why? It goes back to the {fixer_in(self.session.reader.state)}"
        composer = new_composer(self.unsent, unsent_name, placeholder)
        heading = f"Reopen {point.id}"
        dialog = PromptDialog(heading, title_pieces(point), composer, may_be_empty=True)
        self.jobs.show_dialog(dialog, send)

    def _can_revert(self) -> bool:
        point = self.selection.point_to_act_on
        return point is not None and self.session.reader.state.kept_fix_of(point.id) is not None

    async def _revert(self) -> None:
        point = self.selection.require_point()
        preview = await self.session.preview_revert(point.id)

        async def revert(_: str) -> None:
            await self.session.revert(point.id)
            await self.scrubber.select_live(point.id)

        heading = f"Revert the fix for {point.id}, of round {preview.round}"
        item = Item("revert", "Make this change, and flag the point", hotkey="y")
        hunks = [HunkPiece(hunk) for hunk in hunks_of(preview.diff)]
        self.jobs.show_dialog(Menu(heading, [item], [*hunks, Caption("")]), revert)


def title_pieces(point: Point) -> list[Piece]:
    """Return the lines that tell the person which point a dialog is about."""
    return [title_piece(point), Caption("")]


def title_piece(point: Point) -> Piece:
    """Return the point's title, for the top of a dialog."""
    return Sentence(point.title, Tone.PLAIN, bold=True, gap=False)
