"""Defines what an agent may say, how it is asked, and how its reply is read. It does no I/O."""
