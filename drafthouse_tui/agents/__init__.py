"""Puts every agent behind one protocol.

`registry` declares the backends, `catalog` resolves agents' names, and `router` makes the calls.
Each backend is imported when it is first needed.
"""
