"""Tells whether a reply only mentions or quotes a tag such as `</think>`, by what stands around it.

The scanner cannot say, because reasoning keeps to no form. It may leave a fence or an edit open,
and the reply after it starts afresh.
"""

import re
from dataclasses import dataclass

from drafthouse_tui.protocol.json_form.decoding import looks_like_json

_FENCE_LINE = re.compile(
    r"^[ \t]*+(?:[-*+] +|\d+[.)] +)?(?P<marks>`{3,}+|~{3,}+)(?P<info>[^`\n]*+)$", re.MULTILINE
)
_EDIT_TAG = re.compile(r"<(?P<slash>/?)(?:find|replace)(?:>|\s+file\b)", re.IGNORECASE)
_CODE_MARK = re.compile(r"(?<!`)`{1,2}(?!`)")
_ESCAPE = re.compile(r"\\.")
_QUOTATION_MARK = re.compile('["“”]')

_QUOTING_LINE = re.compile(
    r"\s*+[>|#]|\W*+(?:quote|location|evidence|option|decides|ask)[*_`]*:",
    re.IGNORECASE,
)
_SENTENCE_GOES_ON = re.compile(r"""["'*_]*+[.,;:!?)\]”’\\]|["'*_]++(?:\s|$)|'s\b|-\w""")
_ENDS_OF_A_SENTENCE = (".", "!", "?", "。")
_START_OF_A_REPLY = re.compile(r"\s*+(?:[#{]|```|\W*+(?:SIGNAL|R\d+-\d+)\b|\Z)")
_LINE_OF_A_MOVE = re.compile(
    r"^[^\w\n]*+(?:(?:location|priority|severity)[*_`]*+:|R\d+-\d+)", re.IGNORECASE | re.MULTILINE
)
_WORDS_COMPARED = 2
_DOUBTS_THAT_KEEP = 2


@dataclass(frozen=True)
class TagInText:
    """Holds one closing tag, the text on either side of it, and the spec that is under review."""

    before: str
    text: str
    after: str
    spec: str

    @property
    def line_before(self) -> str:
        """Return what stands before it on its line."""
        return self.before.rpartition("\n")[2]

    @property
    def line_after(self) -> str:
        """Return what stands after it on its line."""
        return self.after.partition("\n")[0]

    @property
    def is_in_spec(self) -> bool:
        """Return whether the spec has this tag too, so that a reply may well speak of it."""
        return self.text in self.spec

    def is_mentioned(self) -> bool:
        """Return whether it is plainly part of a sentence, a quotation, code or an edit."""
        return (
            self._is_in_a_sentence()
            or self._is_on_a_quoting_line()
            or self._is_between(_CODE_MARK)
            or self._is_between(_QUOTATION_MARK)
            or self._is_in_json_string()
            or self._is_in_an_edit()
            or self._is_in_a_fence()
            or self._is_quoted_from_spec()
        )

    def may_be_in_a_move(self, *, reasoning_has_ended: bool) -> bool:
        """Return whether the moves before it may be real ones, and it a line of the last's text.

        No one sign shows that, since reasoning that drafts a move can have any of them.
        """
        if not _LINE_OF_A_MOVE.search(self.before):
            return self.is_in_spec and self._interrupts_a_sentence()
        is_glued = bool(self.line_before[-1:].strip() or self.line_after[:1].strip())
        doubts = [
            self.is_in_spec,
            reasoning_has_ended,
            bool(_START_OF_A_REPLY.match(self.before)),
            not is_glued and not _START_OF_A_REPLY.match(self.after),
        ]
        # The last two alone are also true of reasoning in Markdown before a chatty reply.
        has_cause = self.is_in_spec or reasoning_has_ended
        is_in_doubt = has_cause and doubts.count(True) >= _DOUBTS_THAT_KEEP
        return self._interrupts_a_sentence() or is_in_doubt

    def _interrupts_a_sentence(self) -> bool:
        has_ended = self.before.rstrip().endswith(_ENDS_OF_A_SENTENCE)
        return not has_ended and self.after[:1].isspace() and self.after.lstrip()[:1].islower()

    def _is_in_a_sentence(self) -> bool:
        if _SENTENCE_GOES_ON.match(self.after):
            return True
        if self.line_before[-1:].strip():
            return False
        words_before = self.line_before.strip()
        if words_before and not words_before.endswith(_ENDS_OF_A_SENTENCE):
            return True
        return self.line_after.startswith(" ") and self.line_after.lstrip()[:1].islower()

    def _is_on_a_quoting_line(self) -> bool:
        is_indented = self.line_before.startswith(("    ", "\t"))
        # Reasoning often ends in a nested list, so indented words alone are no sign of code.
        if is_indented and (self.is_in_spec or not self.line_before.strip()):
            return True
        return bool(_QUOTING_LINE.match(self.line_before))

    def _is_between(self, mark: re.Pattern[str]) -> bool:
        """Return whether one such mark opens before it on its line, and another closes after it."""
        return _is_odd(mark, self.line_before) and _is_odd(mark, self.line_after)

    def _is_in_json_string(self) -> bool:
        return looks_like_json(self.before) and _ESCAPE.sub("", self.before).count('"') % 2 == 1

    def _is_in_an_edit(self) -> bool:
        slashes_before = _EDIT_TAG.findall(self.before)
        following = _EDIT_TAG.search(self.after)
        return slashes_before[-1:] == [""] and following is not None and following["slash"] == "/"

    def _is_in_a_fence(self) -> bool:
        """Return whether a fence is open here, and the text after the tag is what closes it."""
        marks = _open_fence(self.before)
        if not marks or _fences_pair_up(self.after):
            return False
        return any(_closes(line, marks) for line in _FENCE_LINE.finditer(self.after))

    def _is_quoted_from_spec(self) -> bool:
        """Return whether the spec has it beside the same words, on one side or the other."""
        if not self.is_in_spec:
            return False
        spec = _squeezed(self.spec)
        words_before = self.before.rsplit(maxsplit=_WORDS_COMPARED)[-_WORDS_COMPARED:]
        words_after = self.after.split(maxsplit=_WORDS_COMPARED)[:_WORDS_COMPARED]
        left = _squeezed("".join(words_before))
        right = _squeezed("".join(words_after))
        return bool((left and left + self.text in spec) or (right and self.text + right in spec))


def _is_odd(mark: re.Pattern[str], text: str) -> bool:
    return len(mark.findall(_ESCAPE.sub("", text))) % 2 == 1


def _squeezed(text: str) -> str:
    """Return text without the spaces and quotation marks in which a quote may differ."""
    return "".join(_QUOTATION_MARK.sub("", text).split())


def _closes(line: re.Match[str], marks: str) -> bool:
    return line["marks"] == marks and not line["info"].strip()


def _open_fence(text: str) -> str:
    """Return the marks of the fence that is open at the end of the text, if one is."""
    marks = ""
    for line in _FENCE_LINE.finditer(text):
        if not marks:
            marks = line["marks"]
        elif _closes(line, marks):
            marks = ""
    return marks


def _fences_pair_up(text: str) -> bool:
    """Return whether the text could stand alone, with each fence closed before the next opens."""
    return not _open_fence(text) and len(_FENCE_LINE.findall(text)) % 2 == 0
