from tests.service.crowd import crowd


def test_a_crowd_ends_right_and_its_deadlines_come_first(sim):
    """benchmarks/service.py in small, with a quota to match."""
    sim.google.quota = 10
    figures = crowd(sim, 10, 2, quota=10)
    assert figures["wrong"] == figures["doubled tabs"] == 0
    assert figures["refused for quota"] == figures["writes once settled"] == 0
    assert figures["failed on purpose"] > figures["requests to Sheets"] / 20
    assert (
        figures["seconds from deadline to last final teams"]
        < 300
        < figures["seconds from deadline to last late answer"]
    )
