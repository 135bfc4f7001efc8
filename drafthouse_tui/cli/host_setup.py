"""Runs `setup`, which shows what it will change, and asks first if a person is there to answer."""

from argparse import Namespace
from difflib import unified_diff

from drafthouse_tui.agents.clis.routes.files import shown
from drafthouse_tui.cli.asking import can_ask, says_yes
from drafthouse_tui.config.files import load_config
from drafthouse_tui.errors import InputError
from drafthouse_tui.interop.hosts.base import Entries, Host
from drafthouse_tui.interop.hosts.choosing import choose, entries_for
from drafthouse_tui.interop.hosts.installing import FileChange, carry_out, plan_changes
from drafthouse_tui.interop.hosts.known import HOSTS
from drafthouse_tui.text import count, visible

_DIFF_HEADER_LINES = 2


def setup(arguments: Namespace) -> int:
    """Add DraftHouse to a coding agent, or take it out."""
    host = HOSTS[arguments.host]
    entries, notes = _wanted(host, arguments)
    changes = plan_changes(host, entries)
    for change in changes.files:
        _say(*_change_lines(change), "")
    _say(*notes)
    if not changes.files:
        how = "is already set up like this" if entries else "has nothing that setup wrote"
        _say(f"Nothing to change: {host.TITLE} {how}.")
        return 0
    if arguments.dry_run:
        _say("This was a dry run, so nothing was changed.")
        return 0
    if can_ask() and not arguments.yes and not says_yes("Make these changes?"):
        raise InputError("Nothing was changed.")
    carry_out(changes)
    if entries is None:
        _say(f"DraftHouse was taken out of {host.TITLE}. Your reviews are kept.")
    else:
        _say("Done.", *host.next_steps(entries))
        _say(f"To undo this: drafthouse setup {host.NAME} --remove")
    return 0


def _wanted(host: Host, arguments: Namespace) -> tuple[Entries | None, list[str]]:
    """Return the entries that the host is to have, and what the person should know of them."""
    if arguments.remove:
        if arguments.hook or arguments.reviewer or arguments.budget is not None:
            raise InputError(
                "--remove takes everything out, so it goes with no --hook, --reviewer or --budget. "
                f"To take out only the hook, run 'drafthouse setup {host.NAME}' without --hook."
            )
        return None, []
    choice = choose(host, arguments.reviewer, arguments.budget, load_config())
    entries = entries_for(host, choice, with_hook=arguments.hook)
    return entries, [*_when_plans_are_reviewed(host, entries), *choice.notes]


def _when_plans_are_reviewed(host: Host, entries: Entries) -> list[str]:
    try:
        if warnings := host.what_is_turned_off(entries):
            return warnings
    except InputError as error:
        return [f"It is not known whether {host.TITLE} will run this: {error}"]
    if entries.hook:
        return ["Every finished plan is reviewed before you are asked to approve it."]
    return ["A plan is reviewed when you ask the agent for that. With --hook, every plan is."]


def _change_lines(change: FileChange) -> list[str]:
    """Return the lines that go and come, with none around them, since those may hold keys."""
    path = shown(change.path)
    if change.new is None:
        return [f"Delete {path}"]
    old = (change.old or b"").decode("utf-8-sig", "replace").splitlines()
    new = change.new.decode("utf-8-sig").splitlines()
    if change.old is None and change.path.suffix == ".md":
        return [f"Create {path}, {count(len(new), 'line')} on how to use DraftHouse's tools"]
    diff = list(unified_diff(old, new, n=0, lineterm=""))[_DIFF_HEADER_LINES:]
    verb = "Create" if change.old is None else "Change"
    return [f"{verb} {path}", *(f"  {line}" for line in diff if not line.startswith("@@"))]


def _say(*lines: str) -> None:
    for line in lines:
        print(visible(line), flush=True)
