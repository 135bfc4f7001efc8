"""Holds the backends that run an agent CLI.

Each knows one command line and one stream of events. The rest is in `base`.
"""
