"""Reads the roles that reStructuredText and MyST share, such as :ref:`the limits <limits>`."""

import re

from drafthouse_tui.spec.reading.nodes import Look, Run
from drafthouse_tui.spec.reading.placer import Placer

_CONTENT = re.compile(r"(?P<before>[^`]*`+)(?P<content>.*[^`])(?P<after>`.*)", re.DOTALL)
_NUMBERED = {"pep": "PEP", "rfc": "RFC"}
_LOOKS = {
    **dict.fromkeys(("ref", "doc", "term", "numref", "download", "any", *_NUMBERED), Look.LINK),
    **dict.fromkeys(("emphasis", "dfn", "title-reference", "t"), Look.EMPHASIS),
    **dict.fromkeys(("strong", "guilabel", "menuselection", "command", "program"), Look.STRONG),
    **dict.fromkeys(("abbr", "sub", "sup", "subscript", "superscript"), Look.PLAIN),
}
_SIGNS = {"sup": "^", "superscript": "^", "sub": "_", "subscript": "_"}
# In these, "<...>" at the end is part of the text, and names no target.
_LITERAL = ("", "math", "code", "literal", "samp", "file", "kbd", "regexp", "emphasis", "strong")


def read_role(placer: Placer, typed: str, name: str, look: Look) -> list[Run]:
    """Return what is seen of a role: its text, without its name and any target."""
    parts = _CONTENT.fullmatch(typed)
    if parts is None:
        return placer.prose(typed, look | Look.CODE)
    name = name.lower()
    content = parts["content"]
    label = content if name in _LITERAL else label_of(content)
    # The default role, and one that is not known, are nearly always the name of something in code.
    look |= _LOOKS.get(name, Look.CODE)
    runs = []
    if name in _NUMBERED and label == content:
        runs.append(placer.standing_for(parts["before"], f"{_NUMBERED[name]} ", look))
    else:
        placer.skip(parts["before"])
    if name in _SIGNS:
        runs.append(placer.added(_SIGNS[name], look | Look.ASIDE))
    shown = label if name in _LITERAL else label.lstrip("~!")
    if label.startswith("~") and shown != label:
        # Sphinx then shows only the last part of a dotted name.
        path, dot, shown = shown.rpartition(".")
        runs += placer.prose(path + dot, look | Look.ASIDE)
    runs += placer.prose(shown, look)
    placer.skip(content.removeprefix(label) + parts["after"])
    return runs


def label_of(content: str) -> str:
    """Return the words of a reference, without a target in angle brackets after them."""
    label, bracket, _ = content.rpartition("<")
    has_target = bracket and content.endswith(">") and label[-1:].isspace()
    return label.rstrip() if has_target else content
