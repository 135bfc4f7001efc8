"""Gives an agent CLI its tools for one turn: to make its moves, and to read the code."""
