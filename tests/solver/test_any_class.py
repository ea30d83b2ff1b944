"""Whatever the class, the settings and the rules, teams keep every rule or the error explains itself."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.classes import Shape, make_class
from formbot.model.errors import FormbotError
from formbot.model.teams import UNPLACED, Assignment
from formbot.solver import improving
from formbot.solver.forming import form
from formbot.solver.repair import adopt, keep
from tests.solver.plain import apart, holds, pin, problem_for, together


def some_rules(rng, count, names):
    def one():
        pair = rng.integers(count, size=2).tolist()
        return [apart(*{*pair}), together(*{*pair}), pin(pair[0], str(rng.choice(names)))][
            rng.choice(3, p=[0.5, 0.25, 0.25])
        ]

    return [one() for _ in range(rng.integers(5))]


def with_sections(room, names):
    return replace(
        room,
        students=tuple(
            replace(each, section=str(name)) for each, name in zip(room.students, names, strict=True)
        ),
    )


def check(problem, found):
    assert holds(problem, found)
    assert np.bincount(found.team_of, minlength=len(found.teams)).min() > 0
    assert len({team.name.casefold() for team in found.teams}) == len(found.teams)
    pinned = {rule.students[0] for rule in problem.rules if rule.kind == "pin"}
    for index, (student, team) in enumerate(zip(problem.classroom.students, found.team_of, strict=True)):
        sections = {student.section, found.teams[team].section}
        assert index in pinned or "" in sections or len(sections) == 1


@pytest.mark.parametrize("seed", range(40))
def test_forming_adopting_and_keeping_hold_every_rule(seed, monkeypatch):
    monkeypatch.setattr(improving, "SECONDS", (0.001,) * len(improving.SECONDS))
    rng = np.random.default_rng(seed)
    count, sections = int(rng.integers(1, 26)), [[""], ["A", "B"], ["A", "A", "B", ""]][seed % 3]
    room = make_class(count, seed, Shape(silent=0.2, minority=0.3, free=0.3))
    size = [None, (1, 1), (2, 2), (3, 5), (2, 4), (6, 6)][rng.integers(6)]
    rules = some_rules(rng, count, ["Team 1", "team 3", "Owls"])
    problem = problem_for(
        with_sections(room, rng.choice(sections, count)), *rules, team_size=size, meetings=1 + seed % 2
    )
    try:
        first = form(problem)
    except FormbotError as error:
        assert all(finding.remedy for finding in error.findings)
        return
    check(problem, first)
    sizes = np.bincount(first.team_of)
    assert all(team.smallest <= size <= team.largest for team, size in zip(first.teams, sizes, strict=True))
    check(problem, adopt(problem, rng.integers(4, size=count)))
    assert (keep(problem, first, sizes).team_of == first.team_of).all()

    stay, new = np.flatnonzero(rng.random(count) < 0.7), int(rng.integers(1, 8))
    names = [*(problem.classroom.students[each].section for each in stay), *rng.choice([*sections, "C"], new)]
    rules = some_rules(rng, len(names), [team.name for team in first.teams])
    later = problem_for(with_sections(make_class(len(names), seed), names), *rules, team_size=size)
    try:
        check(
            later,
            keep(later, Assignment(first.teams, np.append(first.team_of[stay], [UNPLACED] * new)), sizes),
        )
    except FormbotError as error:
        assert all("(Rules!A" in finding.problem for finding in error.findings)
