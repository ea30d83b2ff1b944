from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from benchmarks.classes import Shape, make_class, trait
from formbot.criteria.facts import describe, random_teams
from formbot.model.classroom import Classroom, Use
from formbot.model.teams import UNPLACED, Assignment, Team
from tests.solver.plain import misses, problem_for


@pytest.mark.parametrize("meetings", [1, 2])
def test_facts_agree_with_plain_loops(meetings):
    room = make_class(
        70, 1, Shape(times=12, silent=0.1, minority=0.3, avoiders=0.9, askers=0.9, one_mode=0.3)
    )
    rng = np.random.default_rng(0)
    team_of = rng.permutation(np.repeat([UNPLACED, 0, 2, *range(3, 14)], [3, 1, 22, *[4] * 11]))
    problem = problem_for(room, meetings=meetings, past_rounds=tuple(rng.integers(-1, 9, (2, 70))))
    times, habits = room.availability, np.hstack([each.values for each in room.traits_for(Use.SIMILAR)])

    facts = describe(problem, team_of)

    assert [each.size for each in facts] == [1, 0, 22, *[4] * 11]
    for index, found in enumerate(facts):
        team = np.flatnonzero(team_of == index).tolist()
        counts = len(found.avoided), not found.can_meet, len(found.repeats), len(found.isolated)
        assert (*counts, len(found.missing_skills)) == misses(problem, team)
        assert list(found.common) == np.flatnonzero(times.can_attend[team].all(0)).tolist()
        known = list(combinations([each for each in team if times.known[each]], 2))
        overlaps = [
            (times.asked[a] & times.asked[b]).sum() / (times.asked[a] | times.asked[b]).sum()
            for a, b in known
        ]
        styles = [1 - np.abs(habits[a] - habits[b]).mean() for a, b in known]
        assert found.pairs == len(known)
        assert found.overlap == pytest.approx(np.mean(overlaps or np.nan), nan_ok=True)
        assert found.style == pytest.approx(np.mean(styles or np.nan), nan_ok=True)
        granted = [asker for asker, other in room.wants if asker in team and other in team]
        assert (found.granted, found.askers_granted) == (len(granted), len(set(granted)))


def test_style_weighs_the_questions_that_both_answered():
    pace = trait("Pace", Use.SIMILAR, np.array([[0.0], [0.25]]), "scale")
    traits = (
        replace(pace, question=replace(pace.question, weight=2)),
        trait("Tool", Use.SIMILAR, np.array([[1.0, 0], [0, 1]]), "choice"),
        trait("Apps", Use.SIMILAR, np.array([[1.0, 0, 1, 0], [1, 1, 0, 0]]), "checkboxes"),
        trait("Hours", Use.SIMILAR, np.array([[np.nan], [1.0]]), "scale"),
    )
    (facts,) = describe(problem_for(Classroom(make_class(2, 0).students, traits=traits)), np.zeros(2, int))
    assert facts.style == pytest.approx((2 * 0.75 + 0 + 0.5) / 4)


def test_a_form_with_no_questions_has_nothing_against_any_team():
    (facts,) = describe(problem_for(Classroom(make_class(3, 0).students)), np.zeros(3, int))
    assert facts.can_meet
    assert facts.common == facts.missing_skills == ()
    assert np.isnan([facts.overlap, facts.style, facts.strength]).all()


def test_random_teams_keep_sizes_and_sections():
    teams = tuple(Team(f"Team {index}", 3, 4, "AB"[index % 2]) for index in range(8))
    team_of = np.array([*np.arange(30) % 8, UNPLACED])
    shuffled = random_teams(Assignment(teams, team_of), seed=1)
    assert sorted(shuffled) == sorted(team_of)
    assert (shuffled % 2 == team_of % 2).all()
    assert shuffled[-1] == UNPLACED
    assert (shuffled != team_of).any()
