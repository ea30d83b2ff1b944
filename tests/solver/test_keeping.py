import subprocess
import sys
from dataclasses import replace
from itertools import permutations, product
from pathlib import Path

import numpy as np
import pytest

from benchmarks.classes import Shape, make_class, planted_rules
from formbot.model.errors import FormbotError
from formbot.model.teams import UNPLACED, Assignment, Team
from formbot.solver.forming import form
from formbot.solver.repair import adopt, keep
from tests.solver.plain import apart, holds, keeps_rules, pin, problem_for, sizes, together, total_misses
from tests.solver.test_forming import blank


def teams_of(*members, new=0, size=4, sections=""):
    """Teams with these numbers of members, and then some newcomers."""
    teams = tuple(
        Team(f"Team {index + 1}", size, size, sections[index : index + 1]) for index in range(len(members))
    )
    return Assignment(teams, np.array([*np.repeat(np.arange(len(members)), members), *[UNPLACED] * new]))


def moved(before, after):
    return [
        student
        for student, (old, new) in enumerate(zip(before.team_of, after.team_of, strict=True))
        if old != UNPLACED and before.teams[old].name != after.teams[new].name
    ]


@pytest.mark.parametrize("seed", range(30))
def test_moves_and_then_goals_equal_brute_force(seed):
    rng = np.random.default_rng(seed)
    current = teams_of(*[(3, 3, 1), (3, 2, 2), (4, 2, 1)][seed % 3], new=1, size=3)
    rules = [
        (together if rng.random() < 0.4 else apart)(*rng.choice(8, 2, replace=False).tolist())
        for _ in range(3)
    ]
    rules += [pin(int(rng.integers(8)), "Team 2")] * (seed % 2)
    problem = problem_for(make_class(8, seed, Shape(free=0.3, avoiders=0.6)), *rules)
    names = [team.name for team in current.teams]
    options = np.array(
        [each for each in product(range(3), repeat=8) if all(2 <= each.count(team) <= 4 for team in range(3))]
    )
    options = options[[keeps_rules(rules, each, names) for each in options]]
    if not len(options):
        with pytest.raises(FormbotError, match="cannot all hold"):
            keep(problem, current, [3, 3, 3])
        return
    moves = (options != current.team_of)[:, :-1].sum(1)

    found = keep(problem, current, [3, 3, 3])

    assert holds(problem, found)
    assert len(moved(current, found)) == moves.min()
    best = min(
        total_misses(problem, Assignment(current.teams, each).members())[:2]
        for each in options[moves == moves.min()]
    )
    assert total_misses(problem, found.members())[:2] == best


def test_three_join_and_two_leave_a_class_of_180():
    room, section = make_class(183, 1, Shape(sections=3)), np.arange(178) % 3
    rules = planted_rules(np.arange(178) // 12 * 3 + section, section, apart=25, together=10, seed=1)
    whole = problem_for(make_class(180, 1, Shape(sections=3)), *rules, team_size=(4, 5))
    first = form(whole)
    assert holds(whole, first)
    assert set(sizes(first)) <= {4, 5}

    problem = replace(
        whole, classroom=replace(make_class(181, 1, Shape(sections=3)), students=room.students[:181])
    )
    current = Assignment(first.teams, np.array([*first.team_of[:178], *[UNPLACED] * 3]))
    found = keep(problem, current, np.bincount(first.team_of))
    assert holds(problem, found)
    assert found.teams == first.teams
    assert moved(current, found) == []
    assert [found.teams[team].section for team in found.team_of] == [
        each.section for each in room.students[:181]
    ]


def test_new_rules_in_a_large_class_move_one_student_each():
    current = teams_of(*[4] * 150)
    old = [apart(4 * team, 4 * team + 5) for team in range(20, 140)]
    problem = problem_for(blank(600), *old, apart(0, 1), together(8, 12), pin(20, "Team 9"))
    found = keep(problem, current, [4] * 150)
    assert holds(problem, found)
    assert len(moved(current, found)) == 3


@pytest.mark.parametrize(
    ("members", "settled", "new", "expected", "moves"),
    [
        ((4, 3, 4), (4, 4, 4), 1, [4, 4, 4], 0),
        ((4, 4), (4, 4), 2, [5, 5], 0),
        ((4, 4), (4, 4), 3, [3, 4, 4], 0),
        ((4, 4), (4, 4), 8, [4, 4, 4, 4], 0),
        ((4, 2, 4), (4, 4, 4), 0, [3, 3, 4], 1),
        ((3, 2, 3), (4, 4, 4), 0, [4, 4], 2),
        ((4, 0, 4), (4, 4, 4), 0, [4, 4], 0),
        ((7, 1, 4), (7, 1, 4), 0, [1, 4, 7], 0),
        ((2,), (4,), 0, [2], 0),
        ((1, 1), (4, 4), 0, [2], 1),
    ],
)
def test_teams_stretch_by_one_before_any_is_added_or_dissolved(members, settled, new, expected, moves):
    current = teams_of(*members, new=new)
    found = keep(problem_for(blank(len(current.team_of))), current, settled)
    assert sizes(found) == expected
    assert len(moved(current, found)) == moves
    assert len({team.name for team in found.teams}) == len(found.teams)


def test_a_new_section_gets_new_teams_and_a_pin_may_cross_sections():
    current = teams_of(4, 4, new=7, sections="AB")
    room = blank(15, [*"AAAB", *"BBBB", *"C" * 6, ""])
    found = keep(problem_for(room, pin(3, "Team 1")), current, [4, 4])
    assert [(team.name, team.section) for team in found.teams[2:]] == [("Team 3", "C"), ("Team 4", "C")]
    assert moved(current, found) == []
    assert moved(current, keep(problem_for(room), current, [4, 4])) == [3]


def test_a_conflict_with_kept_teams_says_to_form_new_ones():
    with pytest.raises(
        FormbotError, match=r"Student 0, Student 1 and Student 4 apart.*at least 3 teams.*form new teams"
    ):
        keep(problem_for(blank(8), apart(0, 1, 4)), teams_of(4, 4), [4, 4])


def test_a_pin_to_no_team_is_refused():
    with pytest.raises(FormbotError, match='Rules!A2: There is no team called "Owls"'):
        keep(problem_for(blank(8), pin(0, "Owls")), teams_of(4, 4), [4, 4])


def test_nothing_to_do_does_not_import_scipy():
    code = (
        "import sys; from tests.solver.test_keeping import *;"
        "keep(problem_for(make_class(8, 0), apart(0, 4)), teams_of(4, 4), [4, 4]);"
        "sys.exit('scipy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2]).returncode == 0


@pytest.mark.parametrize("seed", range(12))
def test_adopting_a_grouping_makes_the_fewest_moves(seed):
    rng = np.random.default_rng(seed)
    grouping, rules = rng.integers(3, size=8), [apart(0, 1), together(2, 3), pin(4, "Team 2")][: seed % 4]
    problem = problem_for(blank(8), *rules, team_size=(3, 3))
    names = ["Team 1", "Team 2", "Team 3"]

    def moves(options):
        return min((np.array(order)[grouping] != options).sum(1).min() for order in permutations(range(3)))

    options = [
        each
        for each in product(range(3), repeat=8)
        if max(map(each.count, range(3))) == 3 and keeps_rules(rules, each, names)
    ]
    found = adopt(problem, grouping)
    assert holds(problem, found)
    assert sizes(found) == [2, 3, 3]
    assert moves(found.team_of[None]) == moves(np.array(options))
