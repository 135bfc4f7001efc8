"""The turn loop and the actions of a person, over one stored review. Every client is a thin layer on this."""
