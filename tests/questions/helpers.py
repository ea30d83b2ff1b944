from formbot.model.classroom import Use
from formbot.model.rules import RuleRow
from formbot.model.settings import Settings
from formbot.questions.reading import read_classroom
from formbot.tabs.questions import read_overrides
from formbot.workbook.base import Tab

NAMES = [
    "Ann Lee",
    "Bob Okafor",
    "Chloé Martin",
    "Dev Patel",
    "Eva Novak",
    "Farid Haddad",
    "Grace Kim",
    "Hugo Silva",
    "Ines Romero",
    "Jonas Weber",
    "Kofi Mensah",
    "Lena Berg",
]


def tab(text, title="Responses"):
    """A tab from lines whose cells are separated by `|`."""
    return Tab(title, [[cell.strip() for cell in line.split("|")] for line in text.strip().splitlines()])


def read(text, settings=None, questions=None, **others):
    others["overrides"] = read_overrides(questions)
    return read_classroom(tab(text) if isinstance(text, str) else text, settings or Settings(), **others)


def ask(columns, settings=None, **others):
    """A class of named students, in the order of NAMES, who gave these answers to each question."""
    rows = [[name, *answers] for name, *answers in zip(NAMES, *columns.values(), strict=False)]
    emails = [[f"s{n:02}@example.edu", *row] for n, row in enumerate(rows)]
    return read(Tab("Responses", [["Email", "Name", *columns], *emails]), settings, **others)


def uses(room):
    return [question.use for question in room.questions[2:]]


def use_of(question, *answers):
    (use,) = uses(ask({question: list(answers) * (12 // len(answers))}))
    return use


def chosen(*rows):
    """A Questions tab from rows of question, use, weight and options."""
    header = ["Question", "Detected as", "Use as", "Weight", "Options in order"]
    return Tab("Questions", [header, *([title, Use.IGNORE, *rest] for title, *rest in rows)])


def rule(kind, *names):
    return RuleRow(kind, names, "", "Rules!B2")


def said(room):
    return "\n".join(map(str, room.findings))


def free_times(room, student):
    times = room.availability
    return [
        " ".join(filter(None, slot))
        for slot, free in zip(times.slots, times.free[student], strict=True)
        if free
    ]
