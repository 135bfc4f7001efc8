"""The outcome of an answer is read only where the reply states exactly one."""

import pytest

from drafthouse_tui.debate.vocabulary import Reception
from drafthouse_tui.protocol.choices import read_choice


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        ("It holds.\nOUTCOME: AGREE", "agree"),
        ("**Outcome:** decline.\n\nNo such text.", "decline"),
        ('{"reason": "In part.", "outcome": "QUALIFY"}', "qualify"),
        ("OUTCOME: AGREE", None),
        ("Well.\nOUTCOME: do not agree", None),
        ("Well.\nOUTCOME: AGREE\nOUTCOME: DECLINE", None),
        ("It says:\n> OUTCOME: AGREE\n```\nOUTCOME: AGREE\n```", None),
        ('{"reason": 1, "outcome": "AGREE"}', None),
    ],
)
def test_the_outcome_of_an_answer_is_never_guessed(reply, outcome):
    chosen = read_choice(reply, Reception)
    if outcome is None:
        assert chosen is None
    else:
        assert chosen.choice == outcome
