"""DraftHouse. The command line and its JSON are the public interface; these modules are private."""

__version__ = "0.1.0"
