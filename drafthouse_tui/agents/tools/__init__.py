"""The tools that an agent CLI gets for one turn: to make its moves, and to read the code."""
