"""Checks that a person's keymap still works after new actions have taken its keys."""

from drafthouse_tui.tui import keys
from drafthouse_tui.tui.keys.keymap import NEWER_ACTIONS

FIRST_RELEASE = """
    next_for_you next_point previous_point deselect next_pane previous_pane outline search back
    forward point_back point_forward live diff play slower faster audit fork escalate actions
    comment priority reopen revert arbitrate check_claim batch select raise_point ask edit merge
    apply copy pause step retry add_round note filter fold fold_all zoom palette theme help quit
    row_up row_down page_up page_down to_start to_end next_sentence previous_sentence
    extend_sentence extend_down extend_up option_1 option_2 option_3 option_4 option_5 option_6
    option_7 option_8 option_9 write_ruling hand_off side_reviewer side_implementer defer tick
    tick_all next_change previous_change diff_back diff_forward base_back base_forward
    diff_scope diff_search diff_copy diff_close new_review demo
"""


def test_a_keymap_that_uses_the_keys_of_newer_actions_still_works():
    keymap = {"write_ruling": "y", "zoom": "="}
    keys.check_keymap(keymap)
    assert keys.with_room_made(keymap) == keymap | {"take_ruling": "f2", "confirm": "f3"}


def test_every_released_action_remains_and_every_newer_one_gives_way():
    released = set(FIRST_RELEASE.split())
    assert released <= set(keys.Action)
    assert set(keys.Action) - released == set(NEWER_ACTIONS)
