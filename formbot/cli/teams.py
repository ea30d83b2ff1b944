"""The commands that form and look after teams."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from formbot.cli import options as o
from formbot.cli.output import progress, show
from formbot.workbook import folder

if TYPE_CHECKING:
    from formbot.term.request import Command, Outcome


def which_class(source: str | None, out: Path | None, credentials: Path | None) -> folder.KnownClass:
    """The class that is meant, with the workbook and the key that it was last run with."""
    from formbot.workbook.google.address import google_id, spreadsheet_url

    if source is None:
        known = folder.last_class()
    else:
        spreadsheet = google_id(source)
        source = spreadsheet_url(spreadsheet) if spreadsheet else str(Path(source))
        known = next((k for k in folder.known_classes() if k.is_at(source)), folder.KnownClass(source))
    return folder.KnownClass(
        known.source, str(out or known.out), str(credentials or known.credentials), known.demo
    )


def perform(
    command: "Command",
    source: o.Source = None,
    out: o.Out = None,
    credentials: o.Credentials = None,
    dry_run: o.DryRun = False,
    as_json: o.Json = False,
    quiet: o.Quiet = False,
    **given: Any,
) -> None:
    from formbot import api
    from formbot.cli.asking import ask, is_someone_there, typed_uses

    known, subjects = which_class(source, out, credentials), given.pop("subjects", ())
    given |= {"out": known.out, "credentials": known.credentials, "dry_run": dry_run}
    given["use"] = typed_uses(given.get("use"))
    may_ask = command in ("run", "rerun", "new round") and not (as_json or quiet) and is_someone_there()

    def attempt(**asking: Any) -> "Outcome":
        with progress() as step:
            return api.run(known.source, command, *subjects, progress=step, **given, **asking)

    try:
        outcome = attempt(stop_if_open=may_ask)
    except api.OpenQuestionsError as error:
        outcome = attempt(choices=list(ask(error.questions)))
    if not dry_run and command != "why":
        workbook = "" if "://" in known.source else outcome.link
        folder.remember(folder.KnownClass(known.source, workbook, known.credentials, known.demo))
    show(outcome, dry_run=dry_run, as_json=as_json, quiet=quiet)


def _forming(
    team_size: o.TeamSize = None,
    teams: o.Teams = None,
    gpa: o.Gpa = None,
    focus: o.Focus = None,
    model: o.Model = None,
    objective: o.Objective = None,
    seed: o.Seed = None,
    deadline: o.Deadline = None,
    tab: o.Tab = None,
    roster: o.Roster = None,
    rules: o.Rules = None,
    projects: o.Projects = None,
    slots: o.Slots = None,
    assign_slots: o.AssignSlots = False,
    dismiss: o.Dismiss = None,
    use: o.Uses = None,
    figures: o.Figures = None,
    let_them_leave: o.LetThemLeave = False,
) -> None:
    """The options of `run` and `rerun`."""


@o.with_options_of(_forming, perform)
def run(**given: Any) -> None:
    """Form teams, or keep those there are and take in edits, newcomers and leavers.

    With nothing new it writes nothing, so it is safe to repeat.

    Example: formbot run responses.csv --team-size 3-5
    """
    perform("run", **given)


@o.with_options_of(_forming, perform)
def rerun(
    new_round: Annotated[
        bool, Option("--new-round", help="Start the next round, with new teammates.")
    ] = False,
    **given: Any,
) -> None:
    """Form teams afresh, keeping pins and rules.

    Example: formbot rerun --no-gpa
    """
    perform("new round" if new_round else "rerun", **given)


@o.with_options_of(perform)
def undo(**given: Any) -> None:
    """Bring back the previous teams, with their edits and settings.

    Example: formbot undo
    """
    perform("undo", **given)


@o.with_options_of(perform)
def publish(
    to: Annotated[
        str | None, Option(metavar="DEST", help="A separate spreadsheet, an .xlsx or a .csv.")
    ] = None,
    columns: Annotated[
        str | None, Option(metavar="NAMES", help='The columns that students see: "Name,Email,Room".')
    ] = None,
    lms: Annotated[
        str, Option(metavar="NAME", help="Write a group file: canvas, moodle or blackboard.")
    ] = "",
    course: Annotated[str, Option(metavar="NAME", help="For Moodle: the course's short name.")] = "",
    round: Annotated[
        int | None, Option(metavar="N", help="An earlier round, in place of the latest.")
    ] = None,
    **given: Any,
) -> None:
    """Make the teams final, and write a copy that is safe for students.

    Example: formbot publish --to teams-for-students.xlsx
    """
    perform("publish", to=to, columns=columns, lms=lms, course=course, round=round, **given)
