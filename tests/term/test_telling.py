"""What students were told changes only when it must, and then formbot says whom to tell."""

from tests.course import NAME
from tests.term.conftest import both_kinds

DAYS = ["Mon 9-11", "Tue 9-11", "Wed 9-11", "Thu 9-11", "Fri 9-11"]
NAMES = [f"{first} {last}" for last in ("Aho", "Boyd", "Cruz") for first in ("Ida", "Jon", "Kit", "Lev")]


def answers(free):
    return [["Name", "When are you free?"], *([name, ", ".join(days)] for name, days in free.items())]


def meets(course):
    return {row["Team"]: row["Meets"] for row in course.records()}


def formed(enrol):
    """Everyone is always free. The teams are told the first three days."""
    course = enrol(answers(dict.fromkeys(NAMES, DAYS)))
    course.do("run")
    return course


@both_kinds
def test_times_stay_while_they_suit_and_a_team_whose_times_change_is_named(enrol):
    course = formed(enrol)
    course.do("publish", "--to", "students.csv")
    before, team = meets(course), course.team_of()[NAMES[0]]
    assert before[team].startswith("Mon")

    # Monday is now the least popular day, which is no reason for the other teams to give it up.
    course.answer(answers(dict.fromkeys(NAMES, DAYS) | {NAMES[0]: DAYS[1:]}))
    result = course.do("run")
    assert (result["moves"], result["retimed"]) == ([], [team])
    assert meets(course) == before | {team: meets(course)[team]}
    assert [time[:3] for time in meets(course)[team].split("; ")] == ["Tue", "Wed", "Thu"]
    told = course.text("Summary").partition("Whom to tell")[2].partition("The teams")[0]
    assert [name for name in before if name in told] == [team]
    said = course.do("publish", "--to", "students.csv")["summary"]
    assert f"Tell {team}: the times to meet changed since you last published." in said
    assert not any("Tell" in line for line in course.do("publish", "--to", "students.csv")["summary"])


@both_kinds
def test_a_rerun_says_what_it_moved_what_was_published_and_the_way_back(course):
    def rerun(*options):
        before = course.team_of()
        said = " ".join(course.do("rerun", *options)["summary"])
        moved = sum(team != before[name] for name, team in course.team_of().items())
        assert moved
        assert f"{moved} of 16 students moved to another team" in said
        assert "`formbot undo`" in said
        assert 'the Action "undo"' in course.text("Summary")
        return said

    assert "published" not in rerun("--team-size", "2")
    course.do("publish", "--to", "students.csv")
    assert "The old teams had been published." in rerun("--team-size", "8")


def test_undo_keeps_the_times_of_a_team_that_it_does_not_touch(enrol):
    course = formed(enrol)
    teams, free = course.teams(), dict.fromkeys(NAMES, DAYS)
    course.edit(teams["Team 2"][0], "Team", "Team 3")
    course.do("run")
    for days in (DAYS[1:], DAYS):
        course.answer(answers(free | {teams["Team 1"][0]: days}))
        course.do("run")
    before = meets(course)
    assert before["Team 1"].startswith("Tue")
    assert (course.do("undo")["retimed"], meets(course)) == ([], before)


def test_a_rerun_that_changes_only_a_time_says_whom_to_tell(enrol):
    course = formed(enrol)
    for name in NAMES:
        course.edit(name, "Pinned", True)
    course.answer(answers(dict.fromkeys(NAMES, DAYS) | {NAMES[0]: DAYS[1:]}))
    assert course.do("rerun")["retimed"] == [course.team_of()[NAMES[0]]]
    assert "Whom to tell" in course.text("Summary")


@both_kinds
def test_a_time_typed_for_a_whole_team_is_the_teams(course, late):
    def times():
        return [row["Meets"] for row in course.records() if row["Team"] == "Team 1"]

    members = course.teams()["Team 1"]
    for name in members:
        course.edit(name, "Meets", "Tue 3pm, room 4")
    course.do("rerun")
    assert times() == ["Tue 3pm, room 4"] * 4

    course.add(late[0])
    course.rule("pin", late[0][NAME], value="Team 1")
    assert "Team 1" not in course.do("run")["retimed"]
    course.edit(course.teams()["Team 2"][0], "Team", "Team 1")
    course.do("run")
    assert times() == ["Tue 3pm, room 4"] * 6
    course.edit(members[0], "Meets", None)
    course.do("run")
    assert times().count("Tue 3pm, room 4") == 5


@both_kinds
def test_status_says_whether_the_published_teams_are_still_these(course):
    course.do("publish", "--to", "students.csv")
    course.choose("Deadline", "2001-01-01")
    course.do("run")
    assert course.setting("Status").endswith("Published.")
    course.edit(course.teams()["Team 1"][0], "Team", "Team 2")
    course.do("run")
    assert course.setting("Status").endswith("so publish again.")
    course.do("publish", "--to", "students.csv")
    assert course.setting("Status").endswith("runs. Published.")
