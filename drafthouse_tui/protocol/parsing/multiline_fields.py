"""Collects the values that may run on below their own line: a question, choices and a quote."""

import re
from abc import ABC, abstractmethod

from drafthouse_tui.protocol.parsing.scanner import POINT_KEYS, Kind, Line

_LIST_MARK = re.compile(r"\s*(?:[-*+•]|\d{1,2}[.)])\s+")
_UNFINISHED = re.compile(r"(?:,|\b(?:an?|the|and|or|of|to|in|for|with|by|is|are|that))$")
_ENDING_LENGTH = 20
_UNCLOSED_QUOTATION = re.compile(r'["“][^"”]*')
_BLOCK_QUOTE_MARK = re.compile(r"^\s*> ?")


class ProseValue(ABC):
    """Collects a value from the plain and blank lines below its key, until it refuses one."""

    def __init__(self) -> None:
        self._after_blank = False

    def take(self, line: str) -> bool:
        """Add the line to the value and return True, or return False if the value has ended."""
        if not line.strip():
            self._after_blank = True
            return True
        taken = self._take_text(line.strip())
        self._after_blank = False
        return taken

    @abstractmethod
    def _take_text(self, text: str) -> bool:
        """Do as `take` does, for a line that is not blank."""


class Question(ProseValue):
    """Collects a question to its question mark, and on through any further questions or list."""

    def __init__(self, first: str) -> None:
        super().__init__()
        self.lines = [first] if first else []
        self._has_asked = first.endswith("?")

    def _take_text(self, text: str) -> bool:
        is_unfinished = not self.lines or not (self._has_asked or self._after_blank)
        if not (is_unfinished or text.endswith("?") or _LIST_MARK.match(text)):
            return False
        self.lines.append(text)
        if text.endswith("?"):
            self._has_asked = True
        return True


class Choices(ProseValue):
    """Collects one choice, which may be wrapped, or a list of them under a bare DECIDES."""

    def __init__(self, first: str) -> None:
        super().__init__()
        self._is_a_list = not first
        self._lines_by_choice = [[first]] if first else []
        self._ending = first[-_ENDING_LENGTH:]
        """The last characters of the latest choice, which show whether it goes on."""

    @property
    def choices(self) -> list[str]:
        """Return each choice on one line."""
        return [" ".join(lines) for lines in self._lines_by_choice]

    def _take_text(self, text: str) -> bool:
        list_mark = _LIST_MARK.match(text)
        if not self._lines_by_choice or (list_mark and self._is_a_list):
            choice = text[list_mark.end() :] if list_mark else text
            self._lines_by_choice.append([choice])
            self._ending = choice[-_ENDING_LENGTH:]
            return True
        continues_sentence = text[0].islower() and not self._ending.endswith(".")
        is_wrapped = continues_sentence or _UNFINISHED.search(self._ending)
        if list_mark or self._after_blank or not is_wrapped:
            return False
        self._lines_by_choice[-1].append(text)
        self._ending = f"{self._ending} {text}"[-_ENDING_LENGTH:]
        return True


class Quote:
    """Collects a quote from under its key, from a block quote or fence, or to its closing mark."""

    def __init__(self, first: str) -> None:
        self.lines = [first] if first else []
        self.has_ended = False

    @staticmethod
    def runs_on(value: str) -> bool:
        """Return whether a QUOTE with this value goes on below its own line."""
        return not value or bool(_UNCLOSED_QUOTATION.fullmatch(value))

    def take(self, line: Line, *, in_fence: bool) -> bool:
        """Return whether the line belongs to the quote. Check `has_ended` after each call."""
        if line.kind is Kind.FENCE:
            self.has_ended = not in_fence
            return True
        if in_fence:
            self.lines.append(line.text)
            return True
        if line.kind is Kind.BLANK and not self.lines:
            return True
        in_marks = bool(self.lines) and self.lines[0].startswith(('"', "“"))
        may_belong = in_marks or line.kind in (Kind.TEXT, Kind.LITERAL)
        if line.kind is Kind.BLANK or line.key in POINT_KEYS or not may_belong:
            self.has_ended = True
            return False
        self.lines.append(_BLOCK_QUOTE_MARK.sub("", line.text))
        self.has_ended = in_marks and line.text.rstrip().endswith(('"', "”"))
        return True
