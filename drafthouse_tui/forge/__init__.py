"""Takes a review's points to the design's author, on a GitHub pull request or anywhere else.

`comments` drafts what the author is told, in the words of `wording`, with the `offers` of fixes as
`suggestions` for the `authors_text`. `posts` lays those out for a pull request, leaving out what
its `conversation` has by their `markers`, and `sending` posts them. `contents` reads a pull
request's files, `replies` takes in what its author has said, and `gh` makes every request.
"""
