"""Hands an image of the spec to the program with which the person's desktop opens such files.

That program would as readily run a script, and a spec is outside text. So it is given only a web
address, or a file whose name says that it is a picture.
"""

import asyncio
import mimetypes
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import unquote
from urllib.request import DataHandler, Request

from drafthouse_tui.errors import InputError
from drafthouse_tui.text import one_line

_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".bmp", ".avif", ".tif", ".tiff")
# Some openers stay until the viewer is closed. One that has not failed by then has worked.
_SECONDS_TO_FAIL = 1
_LONGEST_SHOWN = 200


async def open_image(address: str, folder: Path | None) -> None:
    """Open the image at this address, or raise `InputError`. A path starts from `folder`."""
    opener = "open" if sys.platform == "darwin" else "xdg-open"
    target = _target_of(address, folder)
    shown = one_line(target, _LONGEST_SHOWN)
    if shutil.which(opener) is None:
        raise InputError(f"There is no {opener} here to open it with. The image is at {shown}")
    if await asyncio.to_thread(_fails, [opener, target]):
        raise InputError(f"{opener} could not open it. The image is at {shown}")


def _fails(command: list[str]) -> bool:
    quiet = subprocess.DEVNULL
    try:
        viewer = subprocess.Popen(
            command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
        )
        return viewer.wait(_SECONDS_TO_FAIL) != 0
    except subprocess.TimeoutExpired:
        return False
    except (OSError, ValueError):
        return True


def _target_of(address: str, folder: Path | None) -> str:
    if address.lower().startswith(("https://", "http://")):
        return address
    if address.startswith("data:"):
        return _saved(address)
    name = unquote(address.partition("#")[0].partition("?")[0])
    shown = one_line(name, _LONGEST_SHOWN)
    if folder is None:
        raise InputError(f"This review has no file of yours, beside which to look for {shown}.")
    try:
        # A link that is named as a picture may lead to anything.
        path = (folder / name).resolve(strict=True)
    except (OSError, ValueError, RuntimeError):
        raise InputError(f"There is no {shown} in {one_line(str(folder))}.") from None
    if path.suffix.lower() not in _PICTURES or not path.is_file():
        raise InputError(f"{shown} is not a picture, such as a PNG or an SVG, so it is not opened.")
    return str(path)


def _saved(address: str) -> str:
    """Write an embedded image to a temporary file, which stays for the viewer to read."""
    try:
        with DataHandler().data_open(Request(address)) as image:
            suffix = mimetypes.guess_extension(image.headers.get_content_type())
            content = image.read()
        if suffix not in _PICTURES:
            raise InputError("What is embedded here is not a picture, so it is not opened.")
        with tempfile.NamedTemporaryFile(prefix="drafthouse-", suffix=suffix, delete=False) as file:
            file.write(content)
    except ValueError:
        raise InputError("This embedded image is damaged. Export the document again.") from None
    except OSError as error:
        raise InputError(f"The image could not be saved: {error.strerror}.") from None
    return file.name
