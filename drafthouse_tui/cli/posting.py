"""Runs `post`, which sends a review's comments to its pull request."""

import asyncio
import sys
from argparse import Namespace
from contextlib import closing

from drafthouse_tui.cli.asking import can_ask, says_yes
from drafthouse_tui.engine.commenting import Commenting, has_work, require_postable
from drafthouse_tui.engine.session import Session
from drafthouse_tui.errors import InputError
from drafthouse_tui.forge.posts import Post, Where
from drafthouse_tui.store.catalog import find_review
from drafthouse_tui.text import one_line, visible


def post(arguments: Namespace) -> int:
    """Post the kept comments as one review or, for a dry run, only print them."""
    with closing(Session.open(find_review(arguments.id), write=not arguments.dry_run)) as session:
        asyncio.run(_post(session.commenting, arguments))
    return 0


async def _post(commenting: Commenting, arguments: Namespace) -> None:
    conversation = await commenting.look()
    planned = (await commenting.outgoing(conversation)).post
    assert planned is not None
    submit = arguments.submit
    name = planned.pull_request.address.name
    has_nothing = not has_work(planned, submit=submit) and not planned.why_not_posted
    if planned.pieces and (arguments.dry_run or can_ask()):
        print(visible(_in_full(planned)), flush=True)
    for note in planned.notes:
        print(one_line(note), file=sys.stderr)
    if has_nothing:
        print(f"There is nothing new to post to {name}.")
        if conversation.pending and planned.waiting:
            print(one_line(f"Your review is still pending: {conversation.pending.url}"))
        return
    require_postable(planned, submit=submit)
    what = _what_it_does(planned, submit=submit)
    if arguments.dry_run:
        print(f"Nothing was sent. This would {what}.", file=sys.stderr)
        return
    if can_ask() and not says_yes(f"This will {what}. Go on?"):
        raise InputError("Nothing was sent.")
    url = await commenting.post(planned, submit=submit)
    if submit:
        print(one_line(f"Published your review of {name}: {url}"))
    else:
        print(f"Posted to {name}: {planned.summary}.")
        print(one_line(f"Only you can see it until you submit it: {url}"))


def _in_full(planned: Post) -> str:
    """Return every word that would be sent, each piece under where it goes."""
    sections = [f"=== The review's body ===\n\n{planned.body_text}\n"]
    for piece in planned.pieces:
        if piece.where is not Where.BODY:
            heading = one_line(f"=== {piece.point_id}, {piece.destination} ===")
            sections.append(f"{heading}\n\n{piece.text}\n")
    return "\n".join(sections)


def _what_it_does(planned: Post, *, submit: bool) -> str:
    name = planned.pull_request.address.name
    if not planned.waiting:
        verb = "publish a review" if submit else "make a pending review"
        return f"{verb} of {name}, with {planned.summary}"
    adding = f"add {planned.summary} to your pending review of {name}"
    if not submit:
        return adding
    has = f"which has {', '.join(planned.waiting)} and all that you have added there"
    if planned.pieces:
        return f"{adding}, {has}, and publish it"
    return f"publish your pending review of {name}, {has}"
