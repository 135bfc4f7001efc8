"""Carries out the keys that show the spec's source, and open its images."""

from dataclasses import dataclass
from pathlib import Path

from drafthouse_tui.engine.session import Session
from drafthouse_tui.errors import InputError
from drafthouse_tui.spec.embedded import with_images
from drafthouse_tui.store.source import own_file_path
from drafthouse_tui.text import one_line
from drafthouse_tui.tui.base_app import BaseApp
from drafthouse_tui.tui.controls.handler import Handler, Handlers
from drafthouse_tui.tui.dialogs.menu import Item, Menu
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.services.jobs import Jobs
from drafthouse_tui.tui.widgets.panes import Panes
from drafthouse_tui.tui.widgets.spec.reading_view import Image

_LONGEST_NAME = 70


@dataclass
class ReadingControls:
    """Shows what the Spec pane cannot draw, or draws otherwise than it was typed."""

    app: BaseApp
    session: Session
    panes: Panes
    jobs: Jobs

    def handlers(self) -> Handlers:
        """Return the handlers of the two keys."""
        return {
            Action.SOURCE: Handler(self._toggle_source),
            Action.OPEN_IMAGE: Handler(
                self._choose_image, lambda: self.panes.spec.sights.has_image
            ),
        }

    def _toggle_source(self) -> None:
        self.panes.bring_into_view(self.panes.spec)
        self.panes.spec.toggle_source()

    async def _choose_image(self) -> None:
        images = self.panes.spec.images
        if not images:
            where = "in this passage" if self.panes.spec.cursor else "in view in the Spec pane"
            raise InputError(f"There is no image {where}.")
        if len(images) == 1:
            await self._open(images[0])
            return

        async def open_chosen(number: str) -> None:
            await self._open(images[int(number)])

        items = [
            Item(str(number), _name_of(image), one_line(f"{image.description} {image.document}"))
            for number, image in enumerate(images)
        ]
        self.jobs.show_dialog(Menu("Open an image", items), open_chosen)

    async def _open(self, image: Image) -> None:
        # It is imported here, so that the launch does not wait for it.
        from drafthouse_tui.tui.images import open_image

        document = self.panes.spec.document
        address = with_images(image.address, document.text) if document else image.address
        await open_image(address, self._folder_of(image))
        self.app.toast(f"Opened {_name_of(image)}.")

    def _folder_of(self, image: Image) -> Path | None:
        """Return the folder of the person's own file, from which an image's path starts."""
        path = own_file_path(self.session.source)
        # Among several documents, that path is their folder's.
        return (path / image.document).parent if path else None


def _name_of(image: Image) -> str:
    if image.address.startswith("data:"):
        return "an embedded image"
    return one_line(image.address, _LONGEST_NAME)
