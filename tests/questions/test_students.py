import pytest

from formbot.model.errors import FormbotError, NoResponsesError
from formbot.model.settings import Settings
from formbot.text.timestamps import read_timestamps
from tests.questions.helpers import ask, read, rule, said, tab

HEADER = "Timestamp | Email Address | Name | Student ID | Python skill\n"


def labels(students):
    return [student.label for student in students]


def test_the_latest_answer_wins_whatever_the_row_order():
    room = read(
        HEADER
        + """13/04/2026 09:00:00 | Ann@Example.edu | Ann Lee | 1 | 5
        09/04/2026 21:00:00 | ann@example.edu | Ann Lee | 1 | 2"""
    )
    assert [student.answers[4] for student in room.students] == ["5"]
    assert "more than once" in said(room)


@pytest.mark.parametrize(
    "cells",
    [
        ["4/30/2026 13:05:00", "5/1/2026 9:00:00"],
        ["30/04/2026 13:05:00", "01/05/2026 09:00:00"],
        ["30.04.2026 13:05:00", "01.05.2026 09:00:00"],
        ["2026-04-30T13:05:00", "2026-05-01 09:00"],
        ["2026/04/30 1:05:00 PM GMT+5:30", "2026/05/01 9:00:00 AM GMT+5:30"],
        ["2026/04/30 1:05:00 午後 GMT+9", "2026/05/01 9:00:00 午前 GMT+9"],
        ["2026. 4. 30 오후 1:05:00", "2026. 5. 1 오전 9:00:00"],
        ["30 Apr 2026 1:05 pm", "May 1, 2026 09:00"],
        ["46142.545138889", "46143,375"],
    ],
)
def test_timestamps_in_any_spelling(cells):
    times = read_timestamps(cells)
    assert [str(times[cell]) for cell in cells] == ["2026-04-30 13:05:00", "2026-05-01 09:00:00"]


def test_ambiguous_dates_are_read_as_close_together():
    assert read_timestamps(["01/05/2026 9:00", "02/05/2026 9:00"])["02/05/2026 9:00"].month == 5


def test_an_id_in_any_spacing_is_one_student():
    room = read(
        "Timestamp | Student ID | Skill\n2026-01-02 | ab 12 | 2\n2026-01-01 | AB12 | 4\n2026-01-01 | 007 | 1"
    )
    assert sorted((s.label, s.answers[2]) for s in room.students) == [("007", "1"), ("ab 12", "2")]


def test_namesakes_and_placeholder_ids_stay_apart():
    room = read("Name | Student ID | Skill\nAnn Lee | N/A | 2\nAnn Lee | n/a | 4\nBob Wu | N/A | 4")
    assert len(set(labels(room.students))) == len({s.key for s in room.students}) == 3
    assert [s.aliases & {"name:ann lee"} for s in room.students] == [set()] * 3


def test_two_people_who_typed_one_id_stay_apart():
    assert len(read("Name | Student ID\nAnn Lee | 123\nBob Wu | 123").students) == 2


def test_a_typed_email_joins_responses_unless_their_names_differ():
    room = read(
        """Name | Your email | ID
        Ann Lee | none@example.edu | 1
        Bob Wu | none@example.edu | 2
        Robert Wu | None@example.edu | 3
        Bob Wu | bob@example.edu | 3"""
    )
    assert sorted(len(student.aliases & {"id:1", "id:2", "id:3"}) for student in room.students) == [1, 2]


TWO_ADDRESSES = (
    HEADER + "2026-01-01 | a@example.edu | Ann Lee | 17 | 2\n2026-01-02 | a@example.com | Ann Lee | 17 | 4"
)


def test_collected_emails_merge_only_by_a_rule():
    room = read(TWO_ADDRESSES)
    assert labels(room.students) == ["a@example.com", "a@example.edu"]
    assert '"same person" for a@example.com; a@example.edu' in said(room)
    (ann,) = read(TWO_ADDRESSES, rules=[rule("same person", "a@example.com", "A@example.edu")]).students
    assert ann.answers[4] == "4"
    assert ann.aliases == {"email:a@example.com", "email:a@example.edu", "id:17", "name:ann lee"}


def test_an_anonymous_response_keeps_its_aliases_when_rows_and_gpas_change():
    before = read("Timestamp | GPA | Skill\n4/5/2026 9:00:00 | 3.1 | 2\n4/5/2026 9:30:00 | 3.2 | 2")
    after = read(
        """Timestamp | GPA | Skill
        25/05/2026 8:00 | 2 | 1
        04/05/2026 09:30:00 | 4 | 2
        04/05/2026 9:00 | 2 | 2"""
    )
    assert labels(before.students) == ["Response 2026-04-05 09:00:00", "Response 2026-04-05 09:30:00"]
    assert all(sum(bool(old.aliases & new.aliases) for new in after.students) == 1 for old in before.students)


def test_identical_anonymous_responses_are_all_students():
    assert len({student.key for student in read("Skill | Role\n3 | Lead\n3 | Lead\n3 | Lead").students}) == 3


ANSWERED = HEADER + "2026-01-01 | ann@example.edu | Ann Lee | 0017 | 2"


@pytest.mark.parametrize(
    "roster",
    [
        "Ann Lee\nBob Wu",
        "ann@example.edu\nBob Wu <bob@example.edu>",
        "Class list\n\nName\nLee, Ann\nWu, Bob",
        "17 | Ann Lee\n18 | Bob Wu",
        """Student | ID | SIS User ID | SIS Login ID | Section | Quiz (12)
        Points Possible | | | | | 10
        Lee, Ann | 9001 | 17 | ann | CS 1 | 7
        Wu, Bob | 9002 | 18 | bob | CS 1 | 8
        Student, Test | 9003 | | 8c1f | CS 1 |""",
        """First name | Last name | ID number | Email address | Groups
        Annie | Lee | | ANN@example.edu |
        Bob | Wu | | |""",
        """Last Name | First Name | Username | Student ID | Last Access
        Lee | Annie | ann | | 2026-01-01
        Wu | Bob | bob | |""",
        """Last Name | First Name | Email Address | Essay
        Date | | | 1-Jan-2026
        Points | | | 100
        Lee | Ann | ann@example.edu | 90
        Wu | Bob | bob@example.edu | 80
        Class average | | | 85""",
        "Name | Role\nAnn Lee | Student\nBob Wu | Student\nCy Young | Teacher",
    ],
)
def test_any_roster_adds_those_who_did_not_answer(roster):
    room = read(ANSWERED, roster=tab(roster, "Roster"))
    assert sorted(("Lee" in s.name, bool(s.answers)) for s in room.students) == [(False, False), (True, True)]
    assert "1 student on the roster did not answer" in said(room)


ROSTER = tab(
    "Name | Email | Section\nAnne Leigh | ann.leigh@example.edu | B\nBob Wu | bob@example.edu | A", "Roster"
)
STRANGER = HEADER + "2026-01-01 | annie@example.com | Anne Leihg | | 2"


def test_a_stranger_is_placed_and_flagged_until_a_rule_settles_it():
    room = read(STRANGER, roster=ROSTER)
    assert len(room.students) == 3
    assert "likeliest match is Anne Leigh" in said(room)
    assert "Bob Wu <bob@example.edu>" in said(room)
    merged = read(STRANGER, roster=ROSTER, rules=[rule("same person", "annie@example.com", "Anne Leigh")])
    assert [(s.section, bool(s.answers)) for s in merged.students] == [("B", True), ("A", False)]
    excluded = read(STRANGER, roster=ROSTER, rules=[rule("exclude", "annie@example.com")])
    assert labels(excluded.absent) == ["annie@example.com"]
    assert "not on the roster" not in said(merged) + said(excluded)


def test_someone_dropped_from_the_roster_has_left():
    earlier = frozenset({"email:annie@example.com", "email:gone@example.edu"})
    room = read(STRANGER, roster=ROSTER, once_enrolled=earlier, rules=[rule("exclude", "gone@example.edu")])
    assert labels(room.absent) == ["annie@example.com"]
    assert len(room.students) == 2


def test_mistakes_in_rules_are_reported_together():
    with pytest.raises(FormbotError) as error:
        read(TWO_ADDRESSES, rules=[rule("exclude", "Ann Lee"), rule("same person", "Zed", "17")])
    assert [finding.problem for finding in error.value.findings] == [
        '"Ann Lee" could be several students.',
        '"Zed" is not in the class.',
    ]


def test_spellings_of_a_section_are_one_section():
    answers = [
        "Section 1",
        "Section 1",
        "sec 01",
        "1",
        "Section 2",
        "Section 2",
        "2",
        "002",
        "2",
        "1",
        "?",
        "",
    ]
    room = ask({"Which section are you in?": answers}, Settings(within_sections=False))
    assert [student.section[-1:] for student in room.students] == [*"1111222221", "", ""]
    assert len({student.section for student in room.students}) == 3


def test_the_roster_decides_the_section():
    room = read("Name | Section\nBob Wu | B\nAnne Leigh | B\nCy Young | b", roster=ROSTER)
    assert {s.name: s.section for s in room.students} == {"Anne Leigh": "B", "Bob Wu": "A", "Cy Young": "B"}


def test_a_header_alone_means_no_responses_yet():
    with pytest.raises(NoResponsesError):
        read(HEADER)


@pytest.mark.parametrize("footer", ["Exported by the registry", "Total | | | | 7", "| | Average | | 3.5"])
def test_a_note_or_total_under_the_table_is_no_student(footer):
    room = read(
        f"{ANSWERED}\n2026-01-02 | | | | 5\n2026-01-02 | b@example.edu\n2026-01-03 | c@example.edu\n{footer}"
    )
    assert len(room.students) == 4
    assert "Responses!A6" in said(room)
