"""Checks that a person's keymap still works after new actions have taken its keys."""

from drafthouse_tui.tui import keys


def test_a_keymap_that_uses_the_keys_of_newer_actions_still_works():
    keymap = {"write_ruling": "y", "zoom": "="}
    keys.check_keymap(keymap)
    assert keys.with_room_made(keymap) == keymap | {"take_ruling": "f2", "confirm": "f3"}
