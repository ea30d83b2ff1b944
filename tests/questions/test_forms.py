"""Whole forms: made-up ones in many wordings, the public ones, and random damage to both."""

import random
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from formbot.model.classroom import Use
from formbot.model.errors import FormbotError
from formbot.model.settings import Settings
from formbot.workbook.base import Tab
from formbot.workbook.files import read_file
from tests.questions.forms import FORMS, fill
from tests.questions.helpers import chosen, read

# "Yes" means less experience here, and formbot does not turn such a scale round.
LEFT_UNUSED = {"Is this your first hackathon?"}


@pytest.mark.parametrize("title", FORMS)
def test_each_question_is_read_as_a_person_would(title):
    responses, labels = fill(title)
    room = read(responses)
    assert len(room.students) == 36
    missed = {q.title: q.use for q, right in zip(room.questions, labels, strict=True) if q.use not in right}
    assert missed == dict.fromkeys(LEFT_UNUSED & set(responses.rows[0]), Use.IGNORE)


def decisive(room):
    """All that teams are formed from."""
    times, wishes = room.availability, room.wishes
    arrays = [trait.values for trait in room.traits] + [
        room.modes,
        times and times.free,
        wishes and wishes.values,
    ]
    return (
        [(student.key, student.section) for student in room.students],
        [None if array is None else np.nan_to_num(array, nan=-1).tolist() for array in arrays],
        (room.wants, room.avoids, times and times.meetings, wishes and wishes.projects),
    )


@pytest.mark.parametrize("title", FORMS)
def test_row_order_and_separators_change_nothing(title):
    header, *rows = fill(title, separator=";")[0].rows
    random.Random(1).shuffle(rows)
    assert decisive(read(Tab("Download", [["A title"], [], header, *rows]))) == decisive(read(fill(title)[0]))


def test_gpa_has_no_bearing_on_an_anonymous_class_when_it_is_off():
    rng = random.Random(0)

    def room(header):
        rows = [[str(n % 5 + 1), str(n // 5 + 1), f"{rng.uniform(2, 4):.1f}"] for n in range(20)]
        return read(Tab("Form", [header, *(row[: len(header)] for row in rows)]), Settings(gpa=False))

    header = ["Python skill", "Writing skill", "GPA"]
    assert decisive(room(header)) == decisive(room(header)) == decisive(room(header[:2]))


ODD = st.text(max_size=12) | st.sampled_from(
    [
        "",
        "N/A",
        "-",
        "0",
        "-1",
        "99",
        "1e9",
        "=1+1",
        "Mon 25:99",
        "12-12",
        "3-5",
        "a@b.c",
        "UTC+99",
        "(" * 50,
        "²",
        ", ;",
    ]
)


@given(st.data())
def test_odd_answers_and_odd_uses_lose_no_student(data):
    responses, labels = fill(data.draw(st.sampled_from(list(FORMS))), students=data.draw(st.integers(3, 9)))
    header, *rows = responses.rows
    identity = {"timestamp", "email", "id"}
    free = [column for column, uses in enumerate(labels) if not identity & set(uses)]
    for row, column, text in data.draw(
        st.lists(st.tuples(st.sampled_from(rows), st.sampled_from(free), ODD))
    ):
        row[column] = text
    uses = st.sampled_from([use for use in Use if use not in identity])
    overruled = data.draw(st.dictionaries(st.sampled_from(free), uses, max_size=4))
    room = read(responses, questions=chosen(*([header[column], use] for column, use in overruled.items())))
    assert len({s.key for s in room.students}) == len({s.label for s in room.students}) == len(rows)
    assert all(len(trait.values) == len(rows) and not (trait.values > 1).any() for trait in room.traits)


@given(st.lists(st.lists(ODD, max_size=5), max_size=6), st.lists(st.lists(ODD, max_size=3), max_size=4))
def test_any_cells_give_a_class_or_a_message(rows, roster):
    with suppress(FormbotError):
        room = read(Tab("Form", rows), roster=Tab("Roster", roster))
        assert len({student.label for student in room.students}) == len(room.students) > 0


@given(data=st.binary(max_size=60) | st.text(',;"\r\n\ta1é', max_size=60).map(str.encode))
def test_any_bytes_give_text_or_a_message(tmp_path_factory, data):
    for name in ("any.csv", "any.csv.zip", "any.xlsx"):
        (path := tmp_path_factory.getbasetemp() / name).write_bytes(data)
        with suppress(FormbotError):
            assert all(isinstance(cell, str) for row in read_file(path)[0].rows for cell in row)


@pytest.fixture
def public(shared_data):
    return lambda name, **others: read(read_file(next(shared_data.glob(f"*/{name}")))[0], **others)


def counts(room):
    return {use: n for use in Use if (n := sum(question.use is use for question in room.questions))}


def test_the_papers_survey(public):
    room = public("dtsc2302/responses.csv")
    assert (room.availability.asked.shape, room.availability.free.shape) == ((31, 11), (31, 28))
    assert (counts(room)[Use.SKILL], counts(room)[Use.GPA]) == (8, 1)
    assert [finding.problem for finding in room.findings] == ["No student has a name."]
    assert {student.section for student in room.students} == {""}


def test_public_team_surveys(public):
    asu, olin = public("asu-ser-2021/responses.csv"), public("olin-teaming/responses.csv")
    assert (len(asu.wants), len({asker for asker, _ in asu.wants}), asu.availability.free.shape) == (
        122,
        38,
        (46, 56),
    )
    assert {s.section for s in olin.students} == {"A", "B", "C"}
    assert [counts(olin)[use] for use in (Use.SKILL, Use.WANTS, Use.AVOIDS, Use.IGNORE)] == [5, 1, 1, 1]
    assert counts(public("gruepr-sample/responses.csv"))[Use.BUSY] == 7
    assert counts(public("cpp-course-sample/responses.csv")) == {
        Use.ID: 1,
        Use.SKILL: 3,
        Use.WANTS: 1,
        Use.AVOIDS: 1,
    }
    assert counts(public("msu-cse231-availability/responses.csv"))[Use.FREE] == 20


@pytest.mark.parametrize(
    ("name", "kind", "shape"),
    [
        ("brown-econ1750-2025/responses.csv", "rank", (76, 8)),
        ("wpi-2017/responses.csv", "rating", (928, 46)),
        ("glasgow-2013/responses.csv", "rank", (51, 93)),
        ("sdu-2016/rankings_wide.csv", "rank", (416, 100)),
        ("fr-voeux-2023/responses.csv", "rank", (5, 10)),
    ],
)
def test_public_project_surveys(public, name, kind, shape):
    wishes = public(name).wishes
    assert (wishes.kind, wishes.values.shape) == (kind, shape)


def test_a_public_roster(public, shared_data):
    (roster,) = read_file(shared_data / "projects/brown-econ1750-2025/roster.csv")
    room = public("brown-econ1750-2025/responses.csv", roster=replace(roster, title="Roster"))
    assert (len(room.students), sum(not student.answers for student in room.students)) == (82, 6)
