import logging

import pytest

from tests.service.simulation import Simulation, without_comparisons


@pytest.fixture
def sim(google, caplog):
    caplog.set_level(logging.INFO, "formbot")
    with without_comparisons(), Simulation(google).running() as simulation:
        yield simulation
