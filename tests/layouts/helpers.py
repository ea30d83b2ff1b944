from formbot.workbook.base import Tab
from tests.questions.helpers import NAMES, read

EMAILS = [f"s{n:02}@example.edu" for n in range(len(NAMES))]
STAMPS = [f"2026-09-03 10:{n:02}:07" for n in range(60)]


def read_rows(rows, **others):
    return read(Tab("Responses", [[str(cell) for cell in row] for row in rows]), **others)


def names(room):
    return sorted(student.name for student in room.students)


def use_by_title(room):
    return {question.title: question.use for question in room.questions}


def pairs(room, requests):
    return {(room.students[one].name, room.students[other].name) for one, other in requests}


def own_teams(room):
    return sorted(
        (team.name, sorted(room.students[n].shown for n in team.students)) for team in room.own_teams
    )


def index_of(room, name):
    return [student.name for student in room.students].index(name)
