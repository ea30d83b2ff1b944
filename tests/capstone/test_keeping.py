from collections import Counter
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from formbot.capstone.allocating import form
from formbot.capstone.repair import keep
from formbot.model.errors import FormbotError
from formbot.model.rules import Rule
from formbot.model.teams import UNPLACED, Assignment, Team
from tests.capstone.classes import (
    badness,
    case,
    every_allocation,
    lawful,
    projects,
    random_case,
    room,
    teams_of,
)

LIMITS = ("Project,Min,Max", "P0,3,4", "P1,3,4", "P2,3,4")


def teams(team_of, sizes=(3, 4)):
    made = tuple(Team(f"Team {n + 1}", *sizes, project=f"P{n}") for n in range(max(team_of) + 1))
    return Assignment(made, np.array(team_of))


def names(assignment):
    return [assignment.teams[team].name if team != UNPLACED else None for team in assignment.team_of]


def moved(before, after):
    return [
        n
        for n, (old, new) in enumerate(zip(names(before), names(after), strict=True))
        if old not in (None, new)
    ]


def fewest_moves(before, allocation):
    """Over every way of giving the old teams' names to new teams on the same project."""
    old = teams_of(before)
    padded = [*allocation, *[(None, ())] * max(0, len(old) - len(allocation))]
    stay = max(
        sum(len({*was} & {*now}) for (had, was), (has, now) in zip(old, named, strict=True) if had == has)
        for named in permutations(padded, len(old))
    )
    return int((before.team_of != UNPLACED).sum()) - stay


@pytest.mark.parametrize("seed", range(40))
def test_new_limits_rules_and_a_newcomer_take_the_fewest_moves(seed):
    problem, catalogue = random_case(seed)
    students = tuple(replace(each, section="") for each in problem.classroom.students)
    problem = replace(problem, classroom=replace(problem.classroom, students=students))
    before = teams([0, 0, 1, 1, 2, UNPLACED], (1, 4))
    scores = [(fewest_moves(before, each), each) for each in every_allocation(problem, catalogue)]
    if not scores:
        with pytest.raises(FormbotError):
            keep(problem, catalogue, before, [2, 2, 1])
        return
    after = keep(problem, catalogue, before, [2, 2, 1])
    assert lawful(problem, catalogue, teams_of(after))
    assert len(moved(before, after)) == min(moves for moves, _ in scores)
    assert not after.findings


def test_nothing_new_changes_nothing():
    problem, catalogue = case(room(np.random.default_rng(0).integers(1, 6, (23, 4)), "rating"))
    before = form(problem, catalogue)
    after = keep(problem, catalogue, before, np.bincount(before.team_of))
    assert (after.teams, names(after)) == (before.teams, names(before))


def test_a_newcomer_gets_the_best_project_that_has_room():
    before = teams([0] * 4 + [1] * 3 + [2] * 3 + [UNPLACED])
    problem, catalogue = case(room([[1, 3, 2]] * 11), *LIMITS)
    after = keep(problem, catalogue, before, [4, 3, 3])
    assert (moved(before, after), projects(after)[-1]) == ([], "P2")


def test_between_equal_projects_a_newcomer_joins_the_team_that_can_meet():
    before = teams([0] * 3 + [1] * 3 + [UNPLACED])
    for last, project in (([1, 0], "P0"), ([0, 1], "P1")):
        classroom = room([[1, 1]] * 7, free=[[1, 0]] * 3 + [[0, 1]] * 3 + [last])
        assert projects(keep(*case(classroom), before, [3, 3]))[-1] == project


def test_a_drop_below_min_pulls_in_whoever_minds_least():
    ranks = [[1, 3, 2], [1, 3, 2], [2, 1, 3], [1, 3, 2], *[[3, 1, 2]] * 2, *[[2, 3, 1]] * 3]
    before = teams([0] * 4 + [1] * 2 + [2] * 3)
    problem, catalogue = case(room(ranks), *LIMITS)
    after = keep(problem, catalogue, before, [4, 3, 3])
    assert moved(before, after) == [2]
    assert badness(problem, teams_of(after)) == (0, [1] * 9)


def test_sizes_from_settings_stretch_by_one_before_anyone_moves():
    before = teams([0] * 2 + [1] * 3 + [UNPLACED], (3, 3))
    after = keep(*case(room([[2, 1]] * 6)), before, [3, 3])
    assert (moved(before, after), Counter(projects(after))) == ([], {"P0": 2, "P1": 4})


def test_a_team_is_added_only_when_the_others_are_full():
    before = teams([0] * 3 + [1] * 3 + [UNPLACED] * 3, (3, 3))
    after = keep(*case(room([[1, 2, 3]] * 9)), before, [3, 3])
    assert moved(before, after) == []
    assert [team.name for team in after.teams] == ["Team 1", "Team 2", "Team 3"]


def test_a_lowered_max_moves_a_student_but_a_hand_move_is_only_flagged():
    before = teams([0] * 4 + [1] * 3 + [2] * 3)
    after = keep(*case(room([[1, 2, 3]] * 10), *LIMITS[:1], "P0,3,3", *LIMITS[2:]), before, [4, 3, 3])
    assert len(moved(before, after)) == 1

    before = teams([0] * 5 + [1] * 2 + [2] * 3)
    after = keep(
        *case(room([[1, 2, 3]] * 10), *LIMITS, rules=[Rule("pin", (4,), team="Team 1")]), before, [5, 2, 3]
    )
    assert moved(before, after) == []
    assert [finding.problem for finding in after.findings] == [
        "Team 1 has 5 students, and P0 has a Max of 4.",
        "Team 2 has 2 students, and P1 has a Min of 3.",
    ]


def test_other_limits_that_a_pinned_student_breaks_are_flagged_and_not_undone():
    classroom = room([[1, 2]] * 7, nda=[1, 1, 1, 0, 1, 1, 1], python=[0, 0, 0, 1, 0, 0, 0])
    lines = ("Project,Eligible,Needs,Supervisor,Supervisor max", "P0,NDA,,Kim,3", "P1,,Python,,")
    before = teams([0] * 4 + [1] * 3)
    after = keep(*case(classroom, *lines, rules=[Rule("pin", (3,), team="Team 1")]), before, [4, 3])
    assert moved(before, after) == []
    assert [finding.place for finding in after.findings] == ["Projects!A2", "Projects!A3", "Projects!E2"]


@pytest.mark.parametrize("lines", [("Project,Max", "P0,0", "P1,", "P2,"), ("Project", "P1", "P2")])
def test_a_withdrawn_projects_students_go_elsewhere(lines):
    before = teams([0] * 3 + [1] * 3, (3, 3))
    after = keep(*case(room([[1, 2, 3]] * 6), *lines), before, [3, 3])
    assert moved(before, after) == [0, 1, 2]
    assert "P0" not in projects(after)


def test_a_student_who_changes_section_changes_team():
    made = (Team("Team 1", 3, 3, "A", "P0"), Team("Team 2", 3, 3, "B", "P1"))
    before = Assignment(made, np.array([0, 0, 0, 1, 1, 1]))
    after = keep(*case(room([[1, 2]] * 6, sections=list("AABBBB"))), before, [3, 3])
    assert moved(before, after) == [2]
