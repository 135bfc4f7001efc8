"""Cuts a long result into pages, and keeps track of which of them the client has fetched."""

from collections import deque
from collections.abc import Iterator
from itertools import count
from weakref import WeakValueDictionary

from drafthouse_tui.agents.tools.sizes import LONGEST_PAGE, size_of
from drafthouse_tui.errors import InputError
from drafthouse_tui.text import one_line, split_lines

_RESULTS_KEPT = 20
_LONGEST_PIECE = 1000
"""In characters. A longer line may be shared between two pages."""
_LONGEST_NAME_SHOWN = 40


class PagedResult:
    """Holds the pages of one result. They stay as they were cut, whatever the review does next."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self._pages = _cut_into_pages(text)
        self.unfetched = set(range(1, len(self._pages) + 1))

    def fetch(self, number: int) -> str:
        """Return a page, counted from 1, between a line that names it and one on what follows."""
        total = len(self._pages)
        if number > total:
            raise InputError(f"{self.name} has no page {number}. Its last is page {total}.")
        self.unfetched.discard(number)
        ending = "That was the last page."
        if number < total:
            ending = f'It goes on: call read_page with result "{self.name}" and page {number + 1}.'
        heading = f"Page {number} of {total} of {self.name}"
        return f"[{heading}]\n{self._pages[number - 1]}\n[{ending}]"

    def directions(self) -> str:
        """Return a sentence that says how to fetch the pages that are still missing."""
        if not self.unfetched:
            return f'You have fetched all of it, as the result "{self.name}" of read_page.'
        numbers = ", ".join(str(number) for number in sorted(self.unfetched))
        return f'Call read_page with result "{self.name}", once for each of the pages {numbers}.'


class PagedResults:
    """Names each long result, and keeps the latest ones and any that a turn still refers to."""

    def __init__(self) -> None:
        self._numbers = count(1)
        self._by_name: WeakValueDictionary[str, PagedResult] = WeakValueDictionary()
        self._latest: deque[PagedResult] = deque(maxlen=_RESULTS_KEPT)

    def add(self, text: str) -> PagedResult:
        """Cut a text into pages, and keep them under a new name."""
        result = PagedResult(f"P{next(self._numbers)}", text)
        self._by_name[result.name] = result
        self._latest.append(result)
        return result

    def named(self, name: str) -> PagedResult:
        """Return the result of this name, or raise `InputError`."""
        result = self._by_name.get(name)
        if result is None:
            raise InputError(
                f"There is no result called '{one_line(name, _LONGEST_NAME_SHOWN)}', or it is no "
                "longer kept. Call the tool that gave it again."
            )
        return result


def _cut_into_pages(text: str) -> list[str]:
    """Return parts that add up to the text, cut between lines wherever that is possible."""
    pages = [""]
    size = 0
    for piece in _pieces(text):
        piece_size = size_of(piece)
        if size + piece_size > LONGEST_PAGE:
            pages.append("")
            size = 0
        pages[-1] += piece
        size += piece_size
    return pages


def _pieces(text: str) -> Iterator[str]:
    for line in split_lines(text):
        for start in range(0, len(line), _LONGEST_PIECE):
            yield line[start : start + _LONGEST_PIECE]
