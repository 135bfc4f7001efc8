"""The built-in agent. It uses no model, and prefers missing a fault to reporting one that is not there."""
