"""Holds a review whose two fixes change all three documents of the small design."""

import subprocess

from tests.apply.faults import APPLY
from tests.support.child_process import drafthouse_command
from tests.support.designs import DOCUMENTS, FIX, POINT
from tests.support.reviews import answer, fix, point

REPLIES = {
    "r1": POINT + point("Messages are kept too long", "HIGH", "tasks.md", "after 30 days"),
    "i1": FIX + fix("R1-02", "after 30 days", "after 7 days", "tasks.md"),
    "r2": answer("R1-01", "RESOLVED") + answer("R1-02", "RESOLVED"),
}
BEFORE = DOCUMENTS
AFTER = {
    name: text.replace("forever", "five times").replace("after 30", "after 7")
    for name, text in BEFORE.items()
}


def texts_in(folder):
    """Return the text of each of the design's documents that is under a folder."""
    return {name: (folder / name).read_text() for name in BEFORE if (folder / name).exists()}


def leftovers_in(folder):
    """List the temporary copies that lie beside the documents."""
    return list(folder.rglob(".drafthouse-*"))


def replace_in(path, old, new):
    """Edit a file as the person might."""
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def git_apply(folder):
    """Have git apply the patch that the real command prints."""
    patch = subprocess.check_output(drafthouse_command(*APPLY, "--patch"))
    done = subprocess.run(
        ["git", "apply"], input=patch, cwd=folder, capture_output=True, check=True
    )
    assert done.stderr == b""
