"""Gives the timeline under its former name."""

from drafthouse_tui.tui.timeline.widget import Timeline as Timeline
