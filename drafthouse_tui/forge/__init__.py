"""Takes a review's points to the design's author, on a GitHub pull request or anywhere else.

`comments` drafts what the author is told, with its `suggestions` and `follow_ups`. `posts` lays
those out for a pull request, leaving out what its `conversation` has by their `markers`, and
`sending` posts them. `contents` reads a pull request's files, and `gh` makes every request.
"""
