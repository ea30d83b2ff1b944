import pytest

from formbot.service.pacing import RIGHT_OF_WAY, WINDOW, Pacer
from formbot.service.schedule import Priority
from tests.service.crowd import crowd


# With 31 and 93, teams are nine and ten minutes late if edits may take the room that a deadline waits for.
@pytest.mark.parametrize("seed", [0, 31, 93])
def test_a_crowd_ends_right_and_its_deadlines_come_first(sim, seed):
    """benchmarks/service.py in small, with a quota to match."""
    sim.google.quota = 10
    figures = crowd(sim, 15, 2, seed=seed, quota=10)
    assert figures["wrong"] == figures["doubled tabs"] == 0
    assert figures["refused for quota"] == figures["writes once settled"] == 0
    assert figures["failed on purpose"] > figures["requests to Sheets"] / 20
    assert (
        figures["seconds from deadline to last final teams"]
        < 300
        < figures["seconds from deadline to last late answer"]
    )


def test_room_that_comes_free_is_kept_for_a_waiting_deadline_but_not_for_long(sim):
    clock, pacer = sim.clock, Pacer(sim.clock, 60)
    for _ in range(54):
        clock.spawn(lambda: pacer.wait("read", lambda: Priority.EDITED))
    clock.advance(WINDOW - 1)
    assert not pacer.has_room(Priority.DEADLINE, 0)
    clock.advance(1)
    assert not pacer.has_room(Priority.EDITED, 0)
    assert pacer.has_room(Priority.DEADLINE, 0)
    clock.advance(RIGHT_OF_WAY)
    assert pacer.has_room(Priority.EDITED, 0)
