"""Lets the person choose and word the comments for a design's author, and send them."""
