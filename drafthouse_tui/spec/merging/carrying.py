"""Carries an earlier change over to a design that has since gained, lost or renamed documents."""

from collections.abc import Mapping

from drafthouse_tui.spec.joined import joined, parted, renames
from drafthouse_tui.spec.merging.merge import Merged, merge


def carry_change(before: str, after: str, text: str) -> Merged:
    """Merge the change from `before` to `after` into `text`, which is "ours".

    The result has the documents of `text` and no others.
    """
    old = parted(before)
    new = parted(after)
    names = present_names(before, after, text)
    base = with_documents(text, {now: old[then] for then, now in names.items()})
    theirs = with_documents(text, {now: new[then] for then, now in names.items()})
    return merge(base, text, theirs)


def changed_documents(before: str, after: str) -> list[str]:
    """Return the names of the documents that both versions have, with different texts."""
    new = parted(after)
    return [name for name, text in parted(before).items() if new.get(name, text) != text]


def present_names(before: str, after: str, text: str) -> dict[str, str]:
    """Return the name that `text` has for each document that a change touched, if it has one."""
    present = parted(text)
    new_names = renames(parted(before), present) | renames(parted(after), present)
    names = {}
    for name in changed_documents(before, after):
        if name in present:
            names[name] = name
        elif name in new_names:
            names[name] = new_names[name]
    return names


def with_documents(text: str, replacements: Mapping[str, str]) -> str:
    """Return a design with other texts for some of its documents. None is added or removed."""
    return joined({name: replacements.get(name, own) for name, own in parted(text).items()})
