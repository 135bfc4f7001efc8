"""Stands in for a vendor's API, so that the real SDKs and CLIs can be tested with no key."""

from tests.support.model_server.server import ModelServer, Reply, calling

__all__ = ["ModelServer", "Reply", "calling"]
