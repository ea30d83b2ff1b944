import pytest

from formbot.model.classroom import Student, Use
from formbot.people.names import Directory
from tests.questions.helpers import NAMES, ask, rule, said, use_of

WANT, AVOID = "Who would you like to work with?", "Who would you rather not work with?"
CLASS = [
    Student("a", "A1023", "José María García", "jm.garcia@example.edu", "A1023"),
    Student("b", "007", "Ann Lee", "alee@example.edu", "007"),
    Student("c", "A1025", "Anna Lee", "alee2@example.edu", "A1025"),
    Student("d", "A1026", "Søren O'Neill", "soren@example.edu", "A1026"),
    Student("e", "A1027", "山田 太郎", "yamada@example.edu", "A1027"),
]


@pytest.mark.parametrize(
    ("text", "index", "exact"),
    [
        ("garcia, jose maria", 0, True),
        (" a 1023", 0, True),
        ("Jose <JM.Garcia@example.edu>", 0, True),
        ("soren oneill", 3, True),
        ("山田太郎", 4, True),
        ("Ann Lee", 1, True),
        ("Jose Garcia", 0, False),
        ("Jose Garcai", 0, False),
        ("Soren O.", 3, False),
        ("alee2", 2, False),
        ("7", 1, False),
        ("Lee", None, False),
        ("Anne Lee", None, False),
        ("A1024", None, False),
        ("alee3@example.edu", None, False),
        ("", None, False),
    ],
)
def test_finding_a_student(text, index, exact):
    match = Directory(CLASS).find(text)
    assert (match.index, match.exact) == (index, exact)


def test_an_ambiguous_name_gives_its_candidates():
    assert Directory(CLASS).find("Anne Lee").candidates == (1, 2)


def wanted(answer, question=WANT):
    room = ask({question: [answer, "Ann Lee", "Ann Lee; Dev Patel", *[""] * 9]})
    return [NAMES[other] for asker, other in room.wants + room.avoids if asker == 0], room


@pytest.mark.parametrize(
    "answer",
    [
        "Bob Okafor, Chloé Martin",
        "okafor bob; MARTIN CHLOE",
        "Okafor, Bob, Martin, Chloe",
        "Bob and Chloe",
        "1. Bob Okafr\n2. Chloe Martin",
        "s01@example.edu s02@example.edu",
        "Bob Okafor (s01@example.edu), Chloe Martin (s02@example.edu)",
        "I'd love to work with Bob Okafor or maybe Chloé Martin!",
        "Bob Okafor Chloe Martin",
        "Ann Lee, Bob Okafor, Bob Okafor, Chloe Martin",
    ],
)
def test_requests_in_any_form(answer):
    assert wanted(answer)[0] == ["Bob Okafor", "Chloé Martin"]


@pytest.mark.parametrize("answer", ["N/A", "none", "No one in particular", "-", "anyone is fine"])
def test_asking_for_nobody_needs_no_look(answer):
    names, room = wanted(answer)
    assert (names, room.findings) == ([], ())


@pytest.mark.parametrize("answer", ["Anyone but Bob Okafor", "not Bob Okafor, Dev Patel", "Robert Oakley"])
def test_a_doubtful_request_is_listed_and_not_acted_on(answer):
    names, room = wanted(answer)
    assert names == []
    assert "Responses!C2: It is unclear who is wanted" in said(room)


def test_please_not_is_an_avoid_request_under_an_avoid_question():
    assert wanted("Please not Bob Okafor", AVOID)[0] == ["Bob Okafor"]


def test_avoiding_outweighs_wanting():
    room = ask({WANT: ["Bob Okafor", ""], AVOID: ["Bob Okafor", ""]})
    assert (room.wants, room.avoids) == ((), ((0, 1),))


def test_a_request_for_someone_excluded_lapses():
    room = ask({WANT: ["Bob Okafor", "", "Ann Lee"]}, rules=[rule("exclude", "Bob Okafor")])
    assert room.wants == ((1, 0),)


@pytest.mark.parametrize(
    ("question", "use"),
    [
        ("Preferred teammates (not guaranteed)", Use.WANTS),
        ("Name no more than two people you would like to work with", Use.WANTS),
        ("Who do you want on your team? We cannot promise that you will work with them.", Use.WANTS),
        ("Com quem você gostaria de trabalhar no projeto?", Use.WANTS),
        ("Who would you like to work with on difficult problem sets?", Use.WANTS),
        ("Pick someone who makes you laugh", Use.IGNORE),
        ("Anyone you would have problems working with", Use.AVOIDS),
        ("List at least one person you would like to work with", Use.WANTS),
        ("I don't mind working with", Use.WANTS),
        ("Who would you least like to work with?", Use.AVOIDS),
        ("Partner 1", Use.WANTS),
        ("Is there anyone you can't work with?", Use.AVOIDS),
        ("Non-preferred student", Use.AVOIDS),
        ("Classmates to avoid", Use.AVOIDS),
        ("Mit wem möchtest du nicht arbeiten?", Use.AVOIDS),
        ("Who have you worked with before?", Use.IGNORE),
        ("Anyone you would like to work with or avoid?", Use.IGNORE),
        ("Kenen kanssa?", Use.IGNORE),
    ],
)
def test_direction_comes_from_the_wording(question, use):
    assert use_of(question, *NAMES[1:], NAMES[0]) is use  # nobody names back


def test_a_question_about_teammates_is_not_always_a_request():
    assert use_of("How often would you like to meet your teammates?", "Daily", "Weekly") is Use.SIMILAR
    assert use_of("Is there anyone you would like to work with?", "Yes", "No") is not Use.WANTS
