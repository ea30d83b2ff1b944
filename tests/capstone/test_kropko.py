import numpy as np
import pytest

from benchmarks.capstones import against_kropko, simulate
from formbot.capstone import kropko
from formbot.capstone.allocating import form
from formbot.capstone.satisfaction import satisfaction_of
from formbot.model.errors import FormbotError
from formbot.model.rules import Rule
from tests.capstone.classes import X, case, room

RNG = np.random.default_rng(0)


def test_the_least_liked_project_chooses_first_and_ties_go_to_the_hardest_to_please():
    centroids = np.array([[5, 2, 5], [4, 2, 3], [5, 1, 4]], float)
    assert kropko.match_centroids(centroids, RNG).tolist() == [2, 1, 0]


def test_the_remotest_centroid_chooses_first_and_two_leftovers_join_different_teams():
    distance = np.array([[0, 1]] * 3 + [[1, 9]] * 3 + [[2, 9], [3, 9]], float)
    assert kropko.match_students(distance, np.ones(8, bool), RNG).tolist() == [1, 1, 1, 0, 0, 0, 0, 1]


@pytest.mark.parametrize(("students", "fours", "teams"), [(60, 0, 20), (61, 1, 20), (62, 2, 20), (50, 2, 16)])
def test_his_model_makes_threes_and_places_leftovers(students, fours, teams):
    ratings = simulate(np.random.default_rng(students), students)
    ratings[0] = X
    found = form(*case(room(ratings, "rating"), model="kropko"))
    assert sorted(np.bincount(found.team_of)) == [3] * (teams - fours) + [4] * fours
    assert len({team.project for team in found.teams}) == teams


def test_his_model_is_refused_where_it_does_not_apply_or_breaks_a_rule():
    with pytest.raises(FormbotError, match="needs ratings"):
        form(*case(room([[1, 2]] * 6), model="kropko"))
    classroom = room([[5, 1]] * 3 + [[1, 5]] * 3, "rating")
    with pytest.raises(FormbotError, match="Rules!A2"):
        form(*case(classroom, model="kropko", rules=[Rule("together", (0, 1, 2, 3), "Rules!A2")]))


def test_his_evaluation():
    problem, catalogue = case(room([[5, 1, 1], [4, 2, 1], [3, 3, 1], [X, X, X]], "rating"))
    found = kropko.project_means(satisfaction_of(problem.classroom, catalogue), np.array([0, 0, 1, 1]))
    assert (found.assigned[:2].tolist(), found.overall.tolist()) == ([4.5, 3], [4, 2, 1])
    assert found.gain == 0.75


def test_formbot_beats_his_method_on_his_simulation():
    found = against_kropko(25)
    assert 0.9 < found["kropko"][0] < 1.2
    assert found["fair"][0] > 1.6
    assert found["fair"][1] < found["kropko"][1] / 5
