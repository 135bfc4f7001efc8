"""Holds the dialogs in which the person rules on points, and all that only they use.

Start reading at `dialog.py`, which takes the keys, and `sitting.py`, which carries them out.
"""
