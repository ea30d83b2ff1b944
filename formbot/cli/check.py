"""`formbot check`: how the form was understood."""

from dataclasses import asdict
from pathlib import Path

from formbot.cli import options as o
from formbot.cli.output import findings_json, open_lines, print_json, say
from formbot.cli.teams import which_class
from formbot.model.errors import in_order
from formbot.model.words import counted

TITLE_WIDTH = 64


def check(
    source: o.Source = None,
    tab: o.Tab = None,
    roster: o.Roster = None,
    rules: o.Rules = None,
    projects: o.Projects = None,
    use: o.Uses = None,
    out: o.Out = None,
    credentials: o.Credentials = None,
    as_json: o.Json = False,
) -> None:
    """Show how the form was understood, and who is missing or doubled. Writes nothing.

    Example: formbot check responses.csv --roster roster.csv
    """
    from formbot.api import read_imports
    from formbot.cli.asking import typed_uses
    from formbot.tabs.listing import OWNERS
    from formbot.tabs.questions import read_choices
    from formbot.term.context import read_context
    from formbot.term.reading import read_inputs
    from formbot.term.request import Request
    from formbot.workbook.opening import open_workbook

    known = which_class(source, out, credentials)
    workbook = open_workbook(
        known.source,
        out=Path(known.out) if known.out else None,
        credentials=Path(known.credentials) if known.credentials else None,
    )
    imports = read_imports(Roster=roster, Rules=rules, Projects=projects)
    request = Request(
        options={"tab": tab} if tab else {}, imports=imports, choices=read_choices(typed_uses(use))
    )
    context = read_context(workbook.read(OWNERS), request)
    inputs = read_inputs(context, context.settings)
    room = inputs.classroom
    students, questions = room.students, room.questions
    findings = in_order([*inputs.rows.findings, *inputs.findings])
    if as_json:
        people = [
            {
                "id": s.label,
                "name": s.name,
                "email": s.email,
                "section": s.section,
                "answered": bool(s.answers),
            }
            for s in students
        ]
        print_json(
            {
                "open_questions": [*map(asdict, room.open_questions)],
                "directions": room.directions,
                "questions": [
                    {k: v for k, v in asdict(each).items() if k != "unsaved"} for each in questions
                ],
                "students": people,
                "checks": findings_json(findings),
            }
        )
        return
    for line in open_lines(room.open_questions):
        say(line)
    answered = sum(bool(student.answers) for student in students)
    say(f"{context.responses.title}: {counted(len(students), 'student')}, of whom {answered:,} answered.\n")
    say(f"{'Question':{TITLE_WIDTH}}  {'Used as':19}  Read as")
    for question in questions:
        say(f"{_shortened(question.title):{TITLE_WIDTH}}  {question.use:19}  {question.reading}".rstrip())
    say()
    for line in room.directions:
        say(line)
    for finding in (each for each in findings if each not in [q.finding for q in room.open_questions]):
        say(f"{finding.severity.name.title()}: {finding}")
    if not findings:
        say("Nothing needs a look.")
    if use:
        say("check writes nothing. To save these uses in Questions, give them to run or rerun.")


def _shortened(title: str) -> str:
    """Both ends, since the rows of a grid differ only at the end."""
    half = TITLE_WIDTH // 2
    return title if len(title) <= TITLE_WIDTH else f"{title[: half - 3]}...{title[-half:]}"
