import logging

import pytest

from formbot.pipeline.comparing import Compared
from tests.service.simulation import Simulation


@pytest.fixture
def sim(google, monkeypatch, caplog):
    """The comparison tabs are most of a run's cost, and the service knows nothing of them."""
    monkeypatch.setattr("formbot.pipeline.pages.compared", lambda *args, **options: Compared([]))
    caplog.set_level(logging.INFO, "formbot")
    with Simulation(google).running() as simulation:
        yield simulation
