import re

import numpy as np
import pytest

from benchmarks.classes import make_class, planted_rules
from formbot.model.errors import FormbotError
from formbot.solver import feasibility
from formbot.solver.conflicts import minimal_conflict
from formbot.solver.forming import form
from formbot.solver.milp import Model
from tests.solver.plain import apart, holds, keeps_rules, partitions, pin, problem_for, sizes, together
from tests.solver.test_forming import blank


def refusal(problem):
    with pytest.raises(FormbotError) as caught:
        form(problem)
    return str(caught.value)


def rows_named(message):
    return [int(row) for row in re.findall(r"\(Rules!A(\d+)\)", message)]


def test_a_chain_is_named_without_the_innocent_rules():
    rules = (
        apart(5, 6),
        together(0, 1),
        together(7, 8),
        together(1, 2),
        apart(2, 9),
        apart(0, 2),
        pin(0, "Team 1"),
    )
    assert refusal(problem_for(blank(20), *rules)) == (
        "Rules!A3: These rules cannot all hold: Student 0 and Student 1 together (Rules!A3); Student 1 and "
        "Student 2 together (Rules!A5); Student 0 and Student 2 apart (Rules!A7). "
        "Remove or change one of them."
    )


@pytest.mark.parametrize(
    ("count", "rules", "rows", "remedy"),
    [
        (12, [apart(9, 10), together(0, 1, 2), together(2, 3, 4)], [3, 4], "allow teams of up to 5"),
        (12, [together(9, 10), apart(0, 1, 2, 3)], [3], "form at least 4 teams"),
        (9, [together(0, 1), together(2, 3), together(4, 5), together(6, 7)], [2, 3, 4, 5], "up to 4"),
        (
            12,
            [together(*each) for each in ((0, 1, 2), (3, 4, 5), (6, 7), (8, 9), (10, 11))],
            [2, 3, 4, 5, 6],
            "up to 5",
        ),
        (12, [pin(each, "Team 1") for each in range(5)], [2, 3, 4, 5, 6], "up to 5"),
        (12, [pin(0, "Team 1"), apart(3, 4), pin(0, "Team 2")], [2, 4], "Remove or change one"),
        (12, [pin(0, "Team 1"), pin(1, "Team 2"), together(0, 1)], [2, 3, 4], "Remove or change one"),
        (8, [apart(each, (each + 1) % 5) for each in range(5)], [2, 3, 4, 5, 6], "form at least 3 teams"),
    ],
)
def test_a_conflict_says_what_would_fix_it(count, rules, rows, remedy):
    message = refusal(problem_for(blank(count), *rules))
    assert rows_named(message) == rows
    assert remedy in message


@pytest.mark.parametrize("seed", range(40))
def test_rules_are_refused_exactly_when_brute_force_finds_no_teams(seed):
    rng = np.random.default_rng(seed)
    rules = [
        (together if rng.random() < 0.35 else apart)(*rng.choice(9, 2, replace=False).tolist())
        for _ in range(9)
    ]
    splits = [
        {each: team for team in split for each in team} for split in partitions(list(range(9)), 3, 3, 3)
    ]

    def possible(some):
        return any(keeps_rules(some, split) for split in splits)

    problem = problem_for(blank(9), *rules)
    if possible(rules):
        assert holds(problem, form(problem))
        return
    message = refusal(problem)
    named = [rules[row - 2] for row in rows_named(message)]
    assert not possible(named)
    if "with 3 teams" in message:
        assert all(possible(named[:index] + named[index + 1 :]) for index in range(len(named)))


@pytest.mark.parametrize(
    ("count", "size", "parted", "joined"), [(40, 4, 500, 12), (60, 6, 500, 25), (120, 3, 900, 60)]
)
def test_tight_rules_with_a_planted_solution_are_solved(count, size, parted, joined):
    planted = np.random.default_rng(count).permutation(count) // size
    rules = planted_rules(planted, np.zeros(count), parted, joined, seed=1)
    problem = problem_for(make_class(count, 1), *rules, team_size=(size, size))
    found = form(problem)
    assert holds(problem, found)
    assert set(sizes(found)) == {size}


def test_a_limit_reached_is_not_called_impossible(monkeypatch):
    monkeypatch.setattr(feasibility, "LARGEST_MODEL", 0)
    message = refusal(problem_for(blank(8), *(apart(each, (each + 1) % 5) for each in range(5))))
    assert "could not decide" in message


def test_a_range_gives_only_the_slack_that_the_rules_need():
    assert sizes(form(problem_for(make_class(20, 1), together(0, 1, 2, 3, 4), team_size=(3, 5)))) == [
        3,
        4,
        4,
        4,
        5,
    ]
    assert len(form(problem_for(blank(20), apart(*range(6)), team_size=(3, 5))).teams) == 6


def test_a_pin_to_a_new_name_takes_over_an_unpinned_team():
    problem = problem_for(blank(12), pin(0, "Owls"), pin(1, "team 3"), pin(2, "OWLS"))
    found = form(problem)
    assert [team.name for team in found.teams] == ["Team 1", "Owls", "Team 3"]
    assert holds(problem, found)


def test_pins_to_more_teams_than_there_are_say_so():
    message = refusal(problem_for(blank(8), pin(0, "Owls"), pin(1, "Team 1"), pin(2, "Team 9")))
    assert "pinned to 3 teams (Owls, Team 1 and Team 9), but there will be only 2 teams" in message


def test_a_pin_may_cross_sections_and_is_pointed_out():
    problem = problem_for(blank(16, "A" * 8 + "B" * 8), pin(15, "Team 2"))
    found = form(problem)
    assert holds(problem, found)
    assert found.teams[found.team_of[15]].section == "A"
    assert "Student 15 is in section B" in found.findings[0].problem


def test_together_across_sections_is_a_conflict():
    room = blank(17, [*"A" * 8, *"B" * 8, ""])
    message = refusal(problem_for(room, together(0, 16), together(1, 2), together(16, 8)))
    assert rows_named(message) == [2, 4]
    assert "within sections (A and B)" in message


def test_every_section_reports_its_conflict():
    message = refusal(problem_for(blank(16, "A" * 8 + "B" * 8), apart(0, 1, 2), apart(8, 9, 10)))
    assert "in section A" in message
    assert "in section B" in message


def test_a_student_without_a_section_goes_where_the_rules_can_hold():
    room = blank(16, [*"A" * 7, *"B" * 8, ""])
    problem = problem_for(room, apart(0, 1, 15), *(apart(15, other) for other in range(7, 11)))
    assert holds(problem, form(problem))


def test_quickxplain_leaves_out_all_that_is_not_needed():
    assert minimal_conflict(range(100), lambda some: {3, 40, 77} <= set(some)) == [3, 40, 77]
    assert minimal_conflict(range(5), lambda some: True) == []


def test_a_model_can_be_added_to_and_solved_again():
    model = Model()
    chosen = model.variables(3, cost=[-3, -2, -2])
    model.constrain(1, (0, chosen, [2, 1, 1]), high=2)
    assert model.solve().values == pytest.approx([0, 1, 1])
    model.minimise(chosen[0], -1)
    assert model.solve().values == pytest.approx([1, 0, 0])
    model.constrain(1, (0, chosen, 1), low=3)
    assert model.solve().status == "infeasible"
