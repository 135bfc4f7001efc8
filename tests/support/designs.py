"""Holds a small design of three documents, and replies whose fix spans two of them."""

from tests.support.reviews import answer, edit, point

DOCUMENTS = {
    "design.md": """\
# Sending

## Retries

A failed send is retried forever. The queue keeps its order.

## Storage

Messages are kept for 30 days.
""",
    "specs/send/spec.md": """\
# Send

## Retries

A failed send is retried forever, and the sender is told nothing.

## Limits

A message has at most 1 MB.
""",
    "tasks.md": """\
# Tasks

- [ ] 1.1 Build the queue
- [ ] 1.2 Delete messages after 30 days
""",
}

POINT = point("A dead address blocks the queue", "HIGH", "design.md > Retries", "retried forever")
FIX = (
    "### R1-01: FIXED\n"
    "EVIDENCE: design.md > Retries\n"
    "EVIDENCE: specs/send/spec.md > Retries\n"
    "Both now stop.\n"
    + edit("retried forever", "retried five times", file="design.md")
    + edit("retried forever", "retried five times", file="specs/send/spec.md")
)
# The replies of a review in which that point is raised, fixed in two documents and resolved.
REPLIES = {"r1": POINT, "i1": FIX, "r2": answer("R1-01", "RESOLVED")}


def write_files(folder, texts_by_name):
    """Write each text under a folder, making folders as needed, and return that folder."""
    for name, text in texts_by_name.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return folder
