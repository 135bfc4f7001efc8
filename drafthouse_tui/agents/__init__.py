"""Agents behind one protocol. Callers use the router; each backend is imported when first needed."""
