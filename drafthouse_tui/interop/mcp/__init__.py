"""`drafthouse mcp`: a server through which the person's own coding agent runs reviews, or sits in one."""
