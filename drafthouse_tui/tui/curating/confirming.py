"""Holds the dialog that says what a post would do, and waits for the person's word."""

from enum import StrEnum, auto

from textual import events

from drafthouse_tui.forge.posts import Post
from drafthouse_tui.text import one_line
from drafthouse_tui.tui.deciding.guarded_menu import GuardedMenu
from drafthouse_tui.tui.deciding.key_guard import Intent
from drafthouse_tui.tui.dialogs.menu import Item
from drafthouse_tui.tui.render.rows import Caption
from drafthouse_tui.tui.themes import Tone

_TOO_SOON = Caption(
    "Nothing was sent, as that came too soon. Pause, and choose again.", Tone.WARNING
)


class Sending(StrEnum):
    """Lists what the person can do with a post."""

    PENDING = auto()
    PUBLISH = auto()
    CANCEL = auto()


class PostDialog(GuardedMenu):
    """Closes with a `Sending`. No letter chooses, and nor does a key that was held or early."""

    def __init__(self, post: Post) -> None:
        question = f"Post to {post.pull_request.address.name}?"
        self._captions = _captions(post)
        # Publishing is never the choice that Enter alone makes.
        selected = Sending.PENDING if post.pieces else Sending.CANCEL
        super().__init__(question, _items(post), [*self._captions, Caption(" ")], selected)

    def on_key(self, event: events.Key) -> None:
        """Take a letter as a sign that the person is typing, and has not seen the question."""
        if event.is_printable and event.key not in ("j", "k"):
            self._guard.note_change()

    def close(self, result: str | None) -> None:
        """Close, unless that would send something by a key or a click that was not meant."""
        sends = result in (Sending.PENDING, Sending.PUBLISH)
        if sends and self._guard.judge("choose") is not Intent.MEANT:
            self.list.show([*self._captions, _TOO_SOON, *self.items], self.list.selected)
            self.fit()
        else:
            super().close(result)


def _captions(post: Post) -> list[Caption]:
    address = post.pull_request.address
    captions = [Caption(one_line(address.url), Tone.PRIMARY)]
    if post.pieces:
        captions.append(Caption(f"To send: {post.summary}.", Tone.PLAIN, bold=True, gap=True))
    if post.waiting:
        waiting = (
            f"Your pending review there has {', '.join(post.waiting)}. "
            "Publishing sends that too, with all that you have added to it."
        )
        captions.append(Caption(waiting, Tone.PLAIN, gap=True))
    for caution in filter(None, [*post.notes, post.why_not_submitted]):
        captions.append(Caption(one_line(caution), Tone.WARNING, gap=True))
    return captions


def _items(post: Post) -> list[Item]:
    items = []
    if post.pieces:
        label = "Add to your pending review" if post.waiting else "Post as a pending review"
        items.append(Item(Sending.PENDING, label, "only you see it, until you submit it"))
    if not post.why_not_submitted:
        items.append(Item(Sending.PUBLISH, "Publish it now", "the author and everyone else see it"))
    return [*items, Item(Sending.CANCEL, "Cancel")]
