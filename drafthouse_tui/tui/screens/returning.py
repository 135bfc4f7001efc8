"""Holds the dialog that offers a design's unfinished review, before a new one is started."""

from enum import StrEnum, auto

from textual import events

from drafthouse_tui.engine.start.unfinished import Unfinished
from drafthouse_tui.text import count, one_line
from drafthouse_tui.tui.base_app import app_of
from drafthouse_tui.tui.deciding.guarded_menu import GuardedMenu
from drafthouse_tui.tui.deciding.key_guard import Intent
from drafthouse_tui.tui.dialogs.menu import Item
from drafthouse_tui.tui.render.rows import Caption
from drafthouse_tui.tui.themes import Tone
from drafthouse_tui.views.terms import OUTCOME_NAMES

_LONGEST_REASON = 220
_LONGEST_NAME = 45


class Answer(StrEnum):
    """Lists what the person can do about the review."""

    GO_ON = auto()
    RECHECK = auto()
    NEW = auto()
    LEAVE = auto()


class ReturningDialog(GuardedMenu):
    """Says how a review was left, and closes with an `Answer`, or with None to leave."""

    def __init__(self, spec_label: str, review: Unfinished) -> None:
        heading = f"{one_line(spec_label, _LONGEST_NAME)} has an unfinished review"
        super().__init__(heading, _items(review), _captions(review))

    def _note_shown(self) -> None:
        app_of(self).drop_held_keys()
        super()._note_shown()

    def on_key(self, event: events.Key) -> None:
        """Keep a letter that was typed ahead from the menu, whose handler Textual runs next."""
        is_meant = self._is_meant(event.key)
        if not is_meant and any(event.key == item.hotkey for item in self.items):
            event.prevent_default()

    def action_choose(self) -> None:
        """Close with the selected answer, unless Enter was pressed before it could be read."""
        if self._is_meant("enter"):
            super().action_choose()

    def _is_meant(self, key: str) -> bool:
        return self._guard.judge(key) in (Intent.MEANT, Intent.DOUBTFUL)


def _captions(review: Unfinished) -> list[Caption]:
    row = review.row
    facts = f"{row.started:%Y-%m-%d %H:%M} · round {row.round} · {OUTCOME_NAMES[row.outcome]}"
    captions = [
        Caption(f"Started {facts} · {one_line(row.folder.name)}"),
        Caption(one_line(review.reason, _LONGEST_REASON), Tone.PLAIN, gap=True),
    ]
    if review.has_unapplied_fixes:
        fixed = count(row.unapplied, "point")
        captions.append(Caption(f"Fixes for {fixed} have not been applied.", Tone.PLAIN))
    verb = "has changed" if review.has_changed else "has not changed"
    captions.append(Caption(f"The text {verb} since.", Tone.PLAIN))
    if review.elsewhere:
        captions.append(Caption(one_line(review.elsewhere), Tone.WARNING))
    if row.in_use:
        captions.append(
            Caption("Another process is running it. You can still decide.", Tone.WARNING)
        )
    if review.passed_flags:
        passed = ", ".join(review.passed_flags)
        captions.append(Caption(f"Going on with it uses your {passed}.", Tone.PLAIN))
    if review.unused_flags:
        unused = ", ".join(review.unused_flags)
        captions.append(Caption(f"Only a new review uses your {unused}.", Tone.WARNING))
    return [*captions, Caption(" ")]


def _items(review: Unfinished) -> list[Item]:
    cost = "takes any turn that is due" if review.passed_flags else "calls no agent"
    items = [Item(Answer.GO_ON, "Open it, and go on", cost, "o")]
    if review.recheck:
        reference = review.recheck.reference
        label = (
            f"Check the draft at {reference} in it" if reference else "Check the new draft in it"
        )
        items.append(Item(Answer.RECHECK, label, "calls the reviewer", "c"))
    items.append(Item(Answer.NEW, "Start a new review", "keeps this one", "n"))
    items.append(Item(Answer.LEAVE, "Leave", hotkey="q"))
    return items
