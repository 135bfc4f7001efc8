"""Reviews a spec through a debate between agents. Of these modules, only `backend` is public."""

__version__ = "0.1.0"
