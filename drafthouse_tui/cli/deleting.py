"""Runs `delete`, which asks first if a person is there to answer."""

import sys
from argparse import Namespace

from drafthouse_tui.cli.asking import can_ask, says_yes
from drafthouse_tui.errors import InputError
from drafthouse_tui.store.catalog import find_review
from drafthouse_tui.store.deleting import delete_review, prepare_to_delete
from drafthouse_tui.text import one_line, visible


def delete(arguments: Namespace) -> int:
    """Delete a review, and print what went with it and what is kept."""
    folder = find_review(arguments.id)
    review_id = one_line(folder.name)
    told = []
    if can_ask() and not arguments.yes:
        told = prepare_to_delete(folder)
        print(visible("\n".join(told)), file=sys.stderr)
        if not says_yes(f"Delete {review_id} for good?"):
            raise InputError("Nothing was deleted.")
    news = [sentence for sentence in delete_review(folder) if sentence not in told]
    print(visible("\n".join([f"Deleted {review_id}.", *news])))
    return 0
