"""Fills in the files of `templates/`, and lays out the lists and sections that go into them."""

from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from string import Template

from drafthouse_tui.text import one_line


def fill(template: str, /, **values: object) -> str:
    """Return `templates/<template>.md` with each `$name` in it replaced by its value."""
    return _load(template).substitute(values)


def bullets(items: Iterable[str]) -> str:
    """Return a Markdown list. Each item is put on one line, so that none can pass for a heading."""
    return "\n".join(f"- {one_line(item)}" for item in items)


def headed_sections(texts_by_heading: Mapping[str, str]) -> list[str]:
    """Return each text under its heading, leaving out those that are empty."""
    return [f"# {heading}\n\n{text}" for heading, text in texts_by_heading.items() if text]


@cache
def _load(name: str) -> Template:
    path = files(__package__) / "templates" / f"{name}.md"
    return Template(path.read_text(encoding="utf-8"))
