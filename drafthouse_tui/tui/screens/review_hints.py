"""Chooses which keys the review screen's footer offers at each moment."""

from collections.abc import Callable
from dataclasses import dataclass

from drafthouse_tui.debate.marks import changes_within
from drafthouse_tui.debate.vocabulary import Status
from drafthouse_tui.engine.session import Mode, Session
from drafthouse_tui.spec.document import Span
from drafthouse_tui.store.source import is_of_pull_request
from drafthouse_tui.tui.deciding.queue import asks_to_confirm, waiting_ids
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.result.controls import ResultControls
from drafthouse_tui.tui.result.next_step import what_is_next
from drafthouse_tui.tui.services.live_calls import LiveCalls
from drafthouse_tui.tui.services.scrubber import Scrubber
from drafthouse_tui.tui.services.selection import Selection
from drafthouse_tui.tui.widgets.hints import Hint, hint
from drafthouse_tui.tui.widgets.panes import Panes

_WHILE_PLAYING = (
    hint("stop", Action.PLAY),
    hint("speed", Action.SLOWER, Action.FASTER),
    hint("diff", Action.DIFF),
    hint("live", Action.LIVE),
)


@dataclass
class ReviewHints:
    """Works out the footer from what is selected, and from what the review can do next."""

    session: Session
    panes: Panes
    scrubber: Scrubber
    calls: LiveCalls
    selection: Selection
    is_available: Callable[[Action], bool]

    def current(self, result: ResultControls, *, is_playing: bool) -> list[Hint]:
        """Return the hints for this moment, the most useful first, and help at the end."""
        if result.is_showing:
            hints = self._for_result()
        elif is_playing:
            hints = list(_WHILE_PLAYING)
        elif passage := self.panes.spec.cursor:
            hints = self._for_passage(passage)
        else:
            hints = [*self._for_getting_around(), *self._for_selection(), *self._for_reading()]
            hints += self._if_available("take back", Action.TAKE_BACK)
            if result.has_stopped:
                hints += self._for_the_author()
                hints.append(hint("result", Action.RESULT))
            hints += self._for_review()
        return [*hints, hint("help", Action.HELP)]

    def _if_available(self, label: str, action: Action) -> list[Hint]:
        return [hint(label, action)] if self.is_available(action) else []

    def _for_result(self) -> list[Hint]:
        """Return the keys that take the review further, and then those that share it."""
        hints = self._if_available("retry", Action.RETRY)
        hints += self._for_the_author()
        if self.is_available(Action.ESCALATE):
            hints.append(hint(self._escalate_label(), Action.ESCALATE))
        hints += self._if_available("one more round", Action.ADD_ROUND)
        hints += self._if_available("check new draft", Action.RECHECK)
        hints += self._for_applying()
        hints += self._if_available("export", Action.EXPORT)
        hints += [hint("copy", Action.COPY), hint("back", Action.DESELECT)]
        hints += self._if_available("take back", Action.TAKE_BACK)
        return [*hints, hint("quit", Action.QUIT)]

    def _for_the_author(self) -> list[Hint]:
        if not self.is_available(Action.COMMENTS):
            return []
        return [hint(what_is_next(self.session), Action.COMMENTS)]

    def _for_applying(self) -> list[Hint]:
        has_fixes = bool(self.session.reader.state.unapplied_points)
        if not has_fixes or is_of_pull_request(self.session.source):
            return []
        return self._if_available("apply", Action.APPLY)

    def _for_passage(self, passage: Span) -> list[Hint]:
        hints = [hint("raise point", Action.RAISE_POINT), hint("ask", Action.ASK)]
        if changes_within(self.panes.state.marks, passage):
            hints.append(hint("why changed", Action.DIFF))
        return [
            *hints,
            hint("block", Action.ROW_UP, Action.ROW_DOWN),
            hint("sentence", Action.PREVIOUS_SENTENCE, Action.NEXT_SENTENCE),
            hint("copy", Action.COPY),
            hint("done", Action.DESELECT),
        ]

    def _for_getting_around(self) -> list[Hint]:
        """Return the keys that move, after the two that matter even more when they apply."""
        hints = []
        if self.panes.current.dragged:
            hints.append(hint("copy", Action.COPY))
        hints += self._if_available("retry", Action.RETRY)
        hints.append(hint("scrub", Action.BACK, Action.FORWARD))
        if self.scrubber.scrubbed_to is not None:
            hints.append(hint("live", Action.LIVE))
        if waiting_ids(self.session.reader.state):
            hints.append(hint("next for you", Action.NEXT_FOR_YOU))
        elif self.panes.state.points:
            hints.append(hint("points", Action.NEXT_POINT, Action.PREVIOUS_POINT))
        return hints

    def _for_reading(self) -> list[Hint]:
        """Return the keys that show more of what the Spec pane has in view."""
        spec = self.panes.spec
        hints = []
        if spec.sights.can_scroll_sideways:
            hints.append(hint("sideways", Action.PREVIOUS_SENTENCE, Action.NEXT_SENTENCE))
        if spec.viewing.as_typed:
            hints.append(hint("as it reads", Action.SOURCE))
        elif spec.sights.hides_source:
            hints.append(hint("source", Action.SOURCE))
        return hints + self._if_available("open image", Action.OPEN_IMAGE)

    def _for_selection(self) -> list[Hint]:
        hints = []
        if self.is_available(Action.ESCALATE):
            hints.append(hint(self._escalate_label(), Action.ESCALATE))
        hints += self._if_available("cited code", Action.OPEN_CODE)
        hints += self._if_available("as before", Action.TAKE_RULING)
        if question := self.selection.question:
            if question.answer and not question.became:
                hints.append(hint("make it a point", Action.RAISE_POINT))
            if not question.answer and question.id not in self.calls.answering:
                hints.append(hint("ask again", Action.ASK))
        return hints

    def _escalate_label(self) -> str:
        """Return what the key would do at this moment, in a word."""
        point = self.selection.point
        if point is None:
            return "decide" if self.session.reader.state.needing_person else "confirm"
        if asks_to_confirm(point):
            return "confirm"
        return "decide" if point.status is Status.FLAGGED else "escalate"

    def _for_review(self) -> list[Hint]:
        hints = []
        if self.is_available(Action.PAUSE):
            label = "pause" if self.session.mode is Mode.RUNNING else "go on"
            hints.append(hint(label, Action.PAUSE))
        hints += self._if_available("one more round", Action.ADD_ROUND)
        hints += self._if_available("check new draft", Action.RECHECK)
        if self.is_available(Action.NEXT_DOCUMENT):
            hints.append(hint("documents", Action.PREVIOUS_DOCUMENT, Action.NEXT_DOCUMENT))
            hints.append(hint("list", Action.DOCUMENTS))
        else:
            hints += self._if_available("context", Action.DOCUMENTS)
        if self.panes.state.changes:
            hints.append(hint("diff", Action.DIFF))
        hints += self._for_applying()
        hints.append(hint("more" if self.panes.selected else "commands", Action.ACTIONS))
        hints.append(hint("quit", Action.QUIT))
        return hints
