import numpy as np
import pytest

from formbot.criteria.facts import describe
from formbot.model.problem import Problem
from formbot.model.settings import Settings
from formbot.questions.reading import read_classroom
from formbot.solver.forming import form
from formbot.workbook.files import read_file


def formed(folder, **choices):
    settings = Settings(**choices)
    problem = Problem(read_classroom(read_file(folder / "responses.csv")[0], settings), settings)
    found = form(problem)
    return found, describe(problem, found.team_of)


@pytest.mark.parametrize(("focus", "overlap"), [("balanced", 0.63), ("schedule", 0.675)])
def test_the_teammate_matcher_class(shared_data, focus, overlap):
    found, facts = formed(shared_data / "teams" / "dtsc2302", focus=focus)
    assert found.proven
    assert sorted(team.size for team in facts) == [3, *[4] * 7]
    assert all(team.can_meet and not team.missing_skills for team in facts)
    assert np.average([team.overlap for team in facts], weights=[team.pairs for team in facts]) >= overlap


@pytest.mark.parametrize(
    ("focus", "measure", "least"), [("balanced", "askers_granted", 30), ("requests", "granted", 78)]
)
def test_the_arizona_state_class(shared_data, focus, measure, least):
    _, facts = formed(shared_data / "teams" / "asu-ser-2021", focus=focus, teams=8)
    assert all(team.can_meet and not team.avoided for team in facts)
    assert sum(getattr(team, measure) for team in facts) >= least
