"""Keeps a key that was held, doubled or typed ahead from ruling on a point that nobody has seen.

A terminal does not say when a key is let go, so only the timing tells a repeat from a new press.
"""

import math
from asyncio import sleep
from enum import Enum, auto
from time import monotonic

REPEAT_SECONDS = 0.2
"""A held key repeats, and a slipping finger strikes twice, faster than this."""
TYPING_SECONDS = 0.4
"""The letters of a word follow each other faster than this, and nobody reads a point so fast."""
FIRST_REPEAT_SECONDS = 0.8
"""A held key has begun to repeat by this time."""
NOTICING_SECONDS = 0.8
"""A key that comes this soon after a change that the person did not make was chosen before it."""


class Intent(Enum):
    """Says whether a key was meant for the point on show."""

    MEANT = auto()
    TYPED_AHEAD = auto()
    """It was chosen before the point could be seen as it is now."""
    REPEATED = auto()
    DOUBTFUL = auto()
    """It is either a quick second press or the first repeat. Only a repeat has another after it."""


class KeyGuard:
    """Judges each key of the dialog. A key that follows a pause is never held up."""

    def __init__(self) -> None:
        self.happenings = 0
        """How many keys and changes there have been, to tell whether one has followed another."""
        self._last_key = ""
        self._last_pressed = -math.inf
        self._changed_at = -math.inf
        self._has_keys_waiting = False
        self._has_moved_on = False
        self._has_paused = True
        """Whether the keys have stopped, long enough for a look, since the point came up."""

    def note_new_point(self) -> None:
        """Distrust the keys that were pressed before now, until `note_keys_drained`."""
        self._has_keys_waiting = True
        self._has_moved_on = True
        self._has_paused = False

    def note_keys_drained(self) -> None:
        """Trust keys again, since all that were pressed before the point came up have passed."""
        self._has_keys_waiting = False

    def note_change(self) -> None:
        """Distrust keys for a moment, since an agent has changed what they would do."""
        self.happenings += 1
        self._changed_at = monotonic()

    async def wait_for_repeat(self) -> None:
        """Give a held key the time to repeat. The repeats wait their turn, and are judged next."""
        await sleep(REPEAT_SECONDS)
        # Otherwise the wait itself would make each of them look like a slow, new press.
        self._last_pressed = monotonic()

    def judge(self, key: str) -> Intent:
        """Note a press, and say whether it may rule."""
        now = monotonic()
        since_same_key = now - self._last_pressed if key == self._last_key else math.inf
        if now - self._last_pressed >= TYPING_SECONDS:
            self._has_paused = True
        self.happenings += 1
        self._last_key = key
        self._last_pressed = now
        may_be_a_repeat = self._has_moved_on and since_same_key < FIRST_REPEAT_SECONDS
        if may_be_a_repeat and (self._has_keys_waiting or since_same_key < REPEAT_SECONDS):
            return Intent.REPEATED
        is_unseen = self._has_keys_waiting or not self._has_paused
        if is_unseen or now - self._changed_at < NOTICING_SECONDS:
            return Intent.TYPED_AHEAD
        return Intent.DOUBTFUL if may_be_a_repeat else Intent.MEANT
