"""Finds the stored reviews of a design."""

import os
from contextlib import suppress
from pathlib import Path

from drafthouse_tui.config.manifest import Manifest, load_manifest
from drafthouse_tui.errors import DraftHouseError
from drafthouse_tui.files.original import Design
from drafthouse_tui.store.catalog import all_reviews


def reviews_of(design: Design) -> dict[Path, Manifest]:
    """Map the folder of each review of a design to its manifest, the last written to coming last.

    This reads the `review.json` among the folder's files, and not the one in its last commit, which
    would take a git process for every stored review. So a copy that is missing, stale or edited
    affects which reviews are found. What they pass on comes from their commits.
    """
    if not design.original.path:
        return {}
    real_path = os.path.realpath(design.original.path)
    manifests = {}
    for folder in reversed(all_reviews()):
        with suppress(OSError, ValueError, DraftHouseError):
            manifest = load_manifest((folder / "review.json").read_text(), folder.name)
            if manifest.original.path and os.path.realpath(manifest.original.path) == real_path:
                manifests[folder] = manifest
    return manifests
