"""Tells from a reply's own text whether it is whole, for an agent that does not say so."""

import re
from enum import Enum, auto

from drafthouse_tui.agents.base import Request
from drafthouse_tui.debate.vocabulary import Signal
from drafthouse_tui.protocol.choices import outcome_in
from drafthouse_tui.protocol.json_form.decoding import decode_object, looks_like_json
from drafthouse_tui.protocol.moves import Answer, Garbled, NewPoint
from drafthouse_tui.protocol.parsing.scanner import Key, Kind, scan
from drafthouse_tui.protocol.reasoning import without_reasoning
from drafthouse_tui.protocol.replies import read_reply
from drafthouse_tui.protocol.tools import FINISH

END_MARK = "END OF NOTES"
_DECORATION = "*_`#-=.[] \t\r\n"
_OPEN_SENTENCE = re.compile(r"[\w,;:]\s*\Z")
_ALL_IN_A_FENCE = re.compile(r"\s*```\w*\n(?P<inside>.*)```\s*", re.DOTALL)


class Ending(Enum):
    """Says how a call's reply was asked to end."""

    FINISH_CALL = auto()
    SIGNAL_LINE = auto()
    CLOSED_JSON = auto()
    OUTCOME_LINE = auto()
    END_MARK = auto()
    """A free reading has no ending of its own, so it is asked for this one."""


ENDING_WORDS = {
    Ending.FINISH_CALL: f"a call of the review tool `{FINISH}`",
    Ending.SIGNAL_LINE: "a SIGNAL line",
    Ending.CLOSED_JSON: "the brace that closes its JSON",
    Ending.OUTCOME_LINE: "an OUTCOME line",
    Ending.END_MARK: f"a line that says only {END_MARK}",
}


def ending_for(request: Request) -> Ending:
    """Return how the reply to this request must end."""
    if request.schema is not None:
        return Ending.CLOSED_JSON
    if request.turn_input.is_consultation:
        asks_for_outcome = "`OUTCOME:`" in request.prompt.task
        return Ending.OUTCOME_LINE if asks_for_outcome else Ending.END_MARK
    if FINISH in request.tools:
        return Ending.FINISH_CALL
    return Ending.SIGNAL_LINE


def with_end_asked_for(prompt: str, ending: Ending) -> str:
    """Return the prompt, with a request for the end mark if it has no ending of its own."""
    if ending is not Ending.END_MARK:
        return prompt
    return f"{prompt}\nWhen you have said it all, end with {ENDING_WORDS[ending]}.\n"


def is_closed(text: str, ending: Ending) -> bool:
    """Return whether a text shows that its writer got to the end.

    An agent may keep to another form than it was asked for, and the engine reads any of them.
    """
    text = without_reasoning(text)
    is_json = ending is Ending.CLOSED_JSON or looks_like_json(text)
    if is_json and _ends_in_object(text):
        return True
    last_line = text.rstrip().rpartition("\n")[2]
    if ending is Ending.END_MARK:
        return is_end_mark(last_line)
    if ending is Ending.OUTCOME_LINE:
        return bool(outcome_in(last_line))
    return _ends_in_signal(text)


def breaks_off(message: str, ending: Ending) -> bool:
    """Return whether a message that another follows at once must have been cut.

    Some agents send a remark as a message of its own. Moves with no ending are no remark.
    """
    if ending in (Ending.OUTCOME_LINE, Ending.END_MARK):
        return False
    return holds_moves(message) and not is_closed(message, ending)


def is_end_mark(line: str) -> bool:
    """Return whether a line is the one that closes a free reading."""
    return line.strip(_DECORATION).upper() == END_MARK


def holds_moves(text: str) -> bool:
    """Return whether a text has points or answers, or what may be the start of one."""
    if any(isinstance(move, NewPoint | Answer | Garbled) for move in read_reply(text)):
        return True
    lines = scan(without_reasoning(text)).lines
    return any(line.kind in (Kind.HEADING, Kind.FIND) for line in lines)


def _ends_in_object(text: str) -> bool:
    """Return whether the text's first brace opens a whole object, with only remarks around it."""
    before, brace, rest = text.partition("{")
    after = rest.rpartition("}")[2]
    return decode_object(brace + rest) is not None and not holds_moves(before + after)


def _ends_in_signal(text: str) -> bool:
    """Return whether the text has a whole SIGNAL line, with at most a whole sign-off after it."""
    fenced = _ALL_IN_A_FENCE.fullmatch(text)
    lines = scan(fenced["inside"] if fenced else text).lines
    signals = [n for n, line in enumerate(lines) if line.key is Key.SIGNAL and line.fields[0].value]
    if not signals:
        return False
    value = lines[signals[-1]].fields[0].value.strip(_DECORATION).upper()
    if any(signal.startswith(value) and signal != value for signal in Signal):
        return False
    after = [line for line in lines[signals[-1] + 1 :] if line.text.strip(_DECORATION)]
    sign_off = "\n".join(line.text for line in after)
    stops_mid_sentence = bool(after) and after[-1].key is None and _OPEN_SENTENCE.search(sign_off)
    return not stops_mid_sentence and not holds_moves(sign_off)
