"""Reads one HTML tag."""

import re
from html.parser import HTMLParser
from typing import NamedTuple

_TAG = re.compile(r"<(?P<slash>/?)(?P<name>[A-Za-z][\w.:-]*)")


class Tag(NamedTuple):
    """Describes an opening or a closing tag."""

    name: str
    """As it was typed, since `<b>` is bold and `<B>` is a component or a type's parameter."""
    closes: bool
    attributes: dict[str, str]


class _AttributeParser(HTMLParser):
    """Collects the attributes of the tag that it is fed."""

    def __init__(self) -> None:
        super().__init__()
        self.attributes: dict[str, str] = {}

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.attributes = {name: value or "" for name, value in attrs}


def tag_of(typed: str) -> Tag | None:
    """Return the tag that this text is, or None if it is a comment or the like."""
    match = _TAG.match(typed)
    if match is None:
        return None
    parser = _AttributeParser()
    if "=" in typed:
        parser.feed(typed)
    return Tag(match["name"], bool(match["slash"]), parser.attributes)
