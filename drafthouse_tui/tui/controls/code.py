"""Carries out the key that opens the code which a point cites."""

from dataclasses import dataclass

from drafthouse_tui.engine.session import Session
from drafthouse_tui.errors import InputError
from drafthouse_tui.tui.controls.handler import Handler, Handlers
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.services.jobs import Jobs
from drafthouse_tui.tui.widgets.panes import Panes
from drafthouse_tui.views.citations import cited_under


@dataclass
class CodeControls:
    """Opens the citations of a point or a question. It only looks, so any review allows it."""

    session: Session
    panes: Panes
    jobs: Jobs

    def handlers(self) -> Handlers:
        """Return the handler of the one key."""
        return {Action.OPEN_CODE: Handler(self._open_selected, self._has_citations)}

    async def open(self, subject: str) -> None:
        """Show what is cited under the point or question with this ID, or raise `InputError`."""
        # It loads what checks citations, which a review that is only opened seldom needs.
        from drafthouse_tui.tui.viewers.code import CodeScreen

        state = self.session.reader.state
        citations = cited_under(subject, state)
        if not citations:
            raise InputError(f"{subject} cites no code that was checked.")
        point = state.points.get(subject)
        title = point.title if point else state.questions[subject].asked.text
        self.jobs.show_dialog(CodeScreen(self.session, title, citations))
        await self.jobs.wait_for_dialog()

    async def _open_selected(self) -> None:
        if not self.panes.selected:
            raise InputError("Select a point first, to see the code that it cites.")
        await self.open(self.panes.selected)

    def _has_citations(self) -> bool:
        return bool(cited_under(self.panes.selected or "", self.session.reader.state))
