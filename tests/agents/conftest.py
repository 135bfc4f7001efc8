"""Holds the fixtures that only the tests of agents use."""

import pytest

from tests.support.routes import Network
from tests.support.routes_servers import Proxy, Witness


@pytest.fixture
def network(seats, tmp_path):
    """Return a way to run a real CLI on a machine with gateways and a proxy, all on loopback."""
    with Witness() as gateway, Witness() as other, Proxy(tmp_path) as proxy:
        yield Network(seats, gateway, other, proxy)
