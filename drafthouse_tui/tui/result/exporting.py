"""Carries out the key that saves the review as a file to share."""

import asyncio
from dataclasses import dataclass
from functools import partial
from os.path import lexists
from pathlib import Path

from drafthouse_tui.engine.rulings_export import export_rulings
from drafthouse_tui.engine.session import Session
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.durable import ORDINARY, replace_file
from drafthouse_tui.interop.export.formats import RULINGS, Format, exported
from drafthouse_tui.text import count
from drafthouse_tui.tui.base_app import BaseApp
from drafthouse_tui.tui.controls.handler import Handler, Handlers
from drafthouse_tui.tui.dialogs.menu import Item, Menu
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.render.rows import Caption
from drafthouse_tui.tui.services.jobs import Jobs

_LABELS_AND_HOTKEYS = {
    Format.MARKDOWN: ("Markdown, with every thread and diff", "m"),
    Format.HTML: ("One web page, with the revised spec", "h"),
    Format.SARIF: ("SARIF, for code-scanning tools", "s"),
    Format.COMMENTS: ("The kept comments, for the author", "c"),
}


@dataclass
class ExportControls:
    """Asks for a format, and writes the export to a new file, or to the design's rulings file."""

    app: BaseApp
    session: Session
    jobs: Jobs

    def handlers(self) -> Handlers:
        """Return the handler of the export key."""
        return {Action.EXPORT: Handler(self._offer_formats, self._is_stored)}

    def _is_stored(self) -> bool:
        return self.session.source.manifest is not None

    def _offer_formats(self) -> None:
        if not self._is_stored():
            show = self.app.key(Action.RESULT)
            copy = self.app.key(Action.COPY)
            raise InputError(
                "Only a review that DraftHouse stored can be exported. "
                f"To copy this one's result, press {show} and then {copy}."
            )
        folder = self._current_folder()
        paths = {form: _unused_path(folder, self.session.reader.id, form) for form in Format}
        items = [
            Item(form, label, paths[form].name, hotkey)
            for form, (label, hotkey) in _LABELS_AND_HOTKEYS.items()
        ]
        items.append(Item(RULINGS, "Rulings, to commit for your team", "beside the design", "r"))
        above = [Caption(f"As a new file in {folder}"), Caption("")]
        self.jobs.show_dialog(Menu("Export the review", items, above), partial(self._save, paths))

    async def save_as(self, form: Format) -> None:
        """Write one form of export to a new file in the current folder, with no menu."""
        await self._write(form, _unused_path(self._current_folder(), self.session.reader.id, form))

    def _current_folder(self) -> Path:
        try:
            return Path.cwd()
        except OSError as error:
            raise self._cannot_write("the current folder", error) from None

    async def _save(self, paths: dict[Format, Path], chosen: str) -> None:
        if chosen == RULINGS:
            await self._save_rulings()
        else:
            await self._write(Format(chosen), paths[Format(chosen)])

    async def _write(self, form: Format, path: Path) -> None:
        text = await asyncio.to_thread(exported, self.session.reader.folder, form)
        try:
            await asyncio.to_thread(_write_new_file, path, text)
        except OSError as error:
            raise self._cannot_write(str(path), error) from None
        self.app.toast(f"Saved as {path}")

    async def _save_rulings(self) -> None:
        export = await asyncio.to_thread(export_rulings, self.session.reader.folder)
        data = export.text.encode()
        try:
            if export.may_replace:
                await asyncio.to_thread(replace_file, export.path, data, mode=ORDINARY)
            else:
                await asyncio.to_thread(_write_new_file, export.path, export.text)
        except FileExistsError:
            raise InputError(
                f"{export.path} is there already, and does not hold this design's rulings. "
                "Rename or delete it, and export again."
            ) from None
        except OSError as error:
            raise self._cannot_write(str(export.path), error, f" --format {RULINGS}") from None
        self.app.toast(f"Saved {count(export.rulings, 'ruling')} as {export.path}")

    def _cannot_write(self, place: str, error: OSError, flags: str = "") -> InputError:
        return InputError(
            f"Cannot write to {place}: {error.strerror}. To save it somewhere else, "
            f"run: drafthouse export {self.session.reader.id}{flags} > FILE"
        )


def _unused_path(folder: Path, review_id: str, form: Format) -> Path:
    path = folder / f"{review_id}.{form.suffix}"
    number = 1
    while lexists(path):
        number += 1
        path = folder / f"{review_id}-{number}.{form.suffix}"
    return path


def _write_new_file(path: Path, text: str) -> None:
    """Write a file that must not exist yet, and leave no part of it behind if that fails."""
    file = path.open("xb")
    try:
        with file:
            file.write(text.encode())
    except OSError:
        path.unlink()
        raise
