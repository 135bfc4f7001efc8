"""Files that come with DraftHouse. A wheel carries them inside the package; a checkout keeps them at the top."""

from pathlib import Path


def bundled(folder: str) -> Path:
    package = Path(__file__).parents[1]
    return (
        package / "bundled" / folder if (package / "bundled").is_dir() else package.parent / folder
    )
