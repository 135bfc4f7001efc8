"""The debate as data: typed events, the pure fold over them, and the files rendered from it."""
