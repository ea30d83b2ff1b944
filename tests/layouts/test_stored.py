"""Students who were stored before their form's layout was understood are still themselves."""

from formbot.model.projects import Catalogue, Project
from formbot.model.rules import RuleRow
from formbot.model.state import KnownStudent, State, Version
from formbot.model.teams import Team
from formbot.tabs.rules import match_rules
from formbot.term.methods import has_projects_of
from formbot.term.recognition import recognise
from tests.layouts.helpers import STAMPS, read_rows
from tests.questions.helpers import NAMES

ROWS = [
    ["ID", "Start time", "Completion time", "Email", "Name", "Your name"],
    *([n + 1, STAMPS[n], STAMPS[n], "anonymous", "", name] for n, name in enumerate(NAMES)),
]


def recognised(aliases):
    students = read_rows(ROWS).students
    state = State(people={str(n): KnownStudent(aliases(n), {}) for n in range(12)})
    return {students[index].name: int(key) for index, key in recognise(students, state).items()}


def test_by_the_exports_own_number_or_by_the_time():
    everyone = {name: n for n, name in enumerate(NAMES)}
    assert recognised(lambda n: [f"id:{n + 1}"]) == everyone
    assert recognised(lambda n: [f"response:2026-3-9 10:{n:02}:07"]) == everyone


def test_next_terms_numbers_are_not_last_terms_students():
    assert recognised(lambda n: [f"id:{n + 1}", f"name:someone {n}"]) == {}


def test_a_rule_may_still_give_that_number():
    students = read_rows(ROWS).students
    (rule,), _, _ = match_rules([RuleRow("apart", ("1", "4"), "", "")], students, (), ())
    assert [students[n].name for n in rule.students] == [NAMES[0], NAMES[3]]


def test_teams_whose_projects_were_misread_ranks_are_kept_as_they_are():
    teams = Version([Team(f"Team {n}", 3, 4, project=str(n)) for n in (1, 2)], {})
    assert not has_projects_of(Catalogue((Project("Kiln"), Project("Loom"))), teams)
    assert has_projects_of(Catalogue((Project("1"), Project("2"))), teams)
