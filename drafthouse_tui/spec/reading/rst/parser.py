"""Runs docutils on a piece of a document, in such a way that it only parses.

No directive or role is carried out, so nothing is included, fetched or passed through raw. Each
becomes a node that holds its text, which also serves those of Sphinx that docutils does not know.
"""

import re
from functools import cache
from threading import Lock
from types import SimpleNamespace
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Directive, Parser, directives, languages, states

_DIRECTIVE_NAME = re.compile(r"(?<![\w.:+-])\w[\w.:+-]{0,80}?(?= ?::)")
_NEVER = 5
"""A level above that of any message, so that docutils neither prints nor stops."""

# docutils keeps its state machines and its directives in tables that all threads share.
_one_at_a_time = Lock()


class DirectiveNode(nodes.General, nodes.Element):
    """Stands for any directive. Its `rawsource` is all of its text."""


class RoleNode(nodes.Inline, nodes.TextElement):
    """Stands for any role. Its `rawsource` is all of its text, and its "role" is the name."""


class _KeptDirective(Directive):
    has_content = True

    def run(self) -> list[nodes.Node]:
        return [DirectiveNode(self.block_text)]


def parse_blocks(text: str) -> nodes.document:
    """Return the tree of some paragraphs, lists and the like."""
    document = _new_document()
    with _one_at_a_time:
        for name in _DIRECTIVE_NAME.findall(text) if ".. " in text else ():
            directives.register_directive(name.lower(), _KeptDirective)
        Parser(inliner=_new_inliner()).parse(text, document)
    return document


def parse_words(text: str) -> list[nodes.Node]:
    """Return the inline nodes of a title or a paragraph. This is far quicker than a whole parse."""
    document = _new_document()
    memo: Any = SimpleNamespace(document=document, language=languages.get_language("en"))
    with _one_at_a_time:
        found, _ = _shared_inliner().parse(text, 1, memo, document)
    return list(found)


@cache
def _settings() -> frontend.Values:
    settings = frontend.get_default_settings(Parser)
    settings.report_level = _NEVER
    settings.halt_level = _NEVER
    settings.file_insertion_enabled = False
    settings.raw_enabled = False
    return settings


def _new_document() -> nodes.document:
    return utils.new_document("", _settings())


@cache
def _shared_inliner() -> states.Inliner:
    inliner = _new_inliner()
    inliner.init_customizations(_settings())
    return inliner


def _new_inliner() -> states.Inliner:
    # It builds its patterns from the attributes of its own class, and so cannot be subclassed.
    inliner = states.Inliner()
    inliner.interpreted = _kept_role  # type: ignore[assignment, method-assign]
    return inliner


def _kept_role(typed: str, _text: str, role: str, _line: int) -> tuple[list[RoleNode], list[Any]]:
    return [RoleNode(typed, role=role)], []
