"""Fields whose value may run on below their own line: a question for the person, and a fix's choices."""

import re

_ITEM = re.compile(r"\s*(?:[-*+•]|\d{1,2}[.)])\s+")
_UNFINISHED = re.compile(r"(?:,|\b(?:an?|the|and|or|of|to|in|for|with|by|is|are|that))$")


class RunOn:
    """Collects a field's value. It is offered each following line of plain text or blank line, until it refuses one."""

    def __init__(self, first: str) -> None:
        self.parts = [first] if first else []
        self._after_blank = False

    def take(self, line: str) -> bool:
        if not line.strip():
            self._after_blank = True
            return True
        taken = self._take_text(line.strip())
        self._after_blank = False
        return taken

    def _take_text(self, text: str) -> bool:
        raise NotImplementedError


class Question(RunOn):
    """It runs to its question mark, and on through any further questions or list."""

    def __init__(self, first: str) -> None:
        super().__init__(first)
        self._has_asked = first.endswith("?")

    def _take_text(self, text: str) -> bool:
        is_unfinished = not self.parts or not (self._has_asked or self._after_blank)
        if not (is_unfinished or text.endswith("?") or _ITEM.match(text)):
            return False
        self.parts.append(text)
        self._has_asked = self._has_asked or text.endswith("?")
        return True


class Choices(RunOn):
    """One choice, which may be wrapped, or a list of them under the bare key."""

    def __init__(self, first: str) -> None:
        super().__init__(first)
        self._is_a_list = not first

    def _take_text(self, text: str) -> bool:
        item = _ITEM.match(text)
        if not self.parts or (item and self._is_a_list):
            self.parts.append(text[item.end() :] if item else text)
            return True
        ending = self.parts[-1][-20:]
        is_wrapped = _UNFINISHED.search(ending) or (text[0].islower() and not ending.endswith("."))
        if item or self._after_blank or not is_wrapped:
            return False
        self.parts[-1] += f" {text}"
        return True
