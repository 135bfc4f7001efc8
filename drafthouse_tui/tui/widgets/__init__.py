"""Holds the widgets, one to a file. Data comes down through methods, and messages go up.

Each builds on the one before: `Canvas` paints rows, `VirtualView` scrolls through pieces,
`TextView` adds searching and selecting, and the three panes say which pieces there are.
"""
