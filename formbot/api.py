"""formbot from Python. The commands call `run`; `form_teams` does the same work on data frames."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from formbot.comparison.figures import require_matplotlib, save_figures
from formbot.criteria.criterion import Criterion
from formbot.delivery.mail.mailer import mailer_here
from formbot.delivery.planning import Publication
from formbot.delivery.sending import Courier, ticket
from formbot.model.classroom import ChosenUse, OpenQuestion
from formbot.model.errors import FormbotError, UsageError
from formbot.model.garbage import rare_collections
from formbot.model.mail import Kind, Mailing
from formbot.model.words import counted, listed
from formbot.tabs.questions import read_choices
from formbot.tabs.settings import SETTINGS
from formbot.term import running
from formbot.term.context import read_context
from formbot.term.planning import Plan, plan
from formbot.term.reading import Inputs
from formbot.term.request import Command, Outcome, RatingsRequest, Request
from formbot.workbook import folder
from formbot.workbook.base import Snapshot, Tab, Workbook
from formbot.workbook.files import cell_text, read_file
from formbot.workbook.google.address import google_id
from formbot.workbook.opening import open_workbook

if TYPE_CHECKING:
    import pandas as pd

File = str | Path | None
SUBJECTS = {"why": 1, "move": 2, "swap": 2, "dissolve": 1}


@dataclass(frozen=True, eq=False)
class Result:
    teams: "pd.DataFrame"  # a row per student, as in the Teams tab
    metrics: Mapping[str, Any]
    checks: "pd.DataFrame"
    open_questions: tuple[OpenQuestion, ...] = ()


class OpenQuestionsError(FormbotError):
    """The form has open questions, and the caller asked to hear of them before any teams are formed."""

    def __init__(self, questions: Sequence[OpenQuestion]) -> None:
        super().__init__(question.finding for question in questions)
        self.questions = questions


@rare_collections()
def form_teams(
    responses: "pd.DataFrame",
    *,
    roster: "pd.DataFrame | None" = None,
    rules: "pd.DataFrame | None" = None,
    projects: "pd.DataFrame | None" = None,
    questions: "pd.DataFrame | None" = None,
    use: Mapping[str, str] | None = None,
    criteria: Sequence[type[Criterion]] = (),
    **settings: object,
) -> Result:
    """Form teams, reading and writing nothing. Each frame has the columns of the tab of its name."""
    import pandas as pd

    frames = {"Roster": roster, "Rules": rules, "Projects": projects, "Questions": questions}
    tabs = tuple(_as_tab(role, frame, role) for role, frame in frames.items() if frame is not None)
    snapshot = Snapshot("Responses", tabs, (_as_tab("Responses", responses),))
    request = Request(
        options=_options(settings), choices=read_choices(use or {}), criteria=tuple(criteria), with_tabs=False
    )
    outcome = plan(read_context(snapshot, request)).outcome
    checks = [finding.as_dict() for finding in outcome.findings]
    columns = ["severity", "place", "problem", "done", "remedy"]
    teams = pd.DataFrame(list(outcome.rows))
    return Result(teams, outcome.metrics, pd.DataFrame(checks, columns=columns), outcome.open_questions)


@rare_collections()
def run(
    source: str | Path,
    command: Command = "run",
    *subjects: str,
    out: File = None,
    credentials: File = None,
    roster: File = None,
    rules: File = None,
    projects: File = None,
    slots: File = None,
    use: Mapping[str, str] | None = None,
    choices: Sequence[ChosenUse] = (),
    stop_if_open: bool = False,
    to: File = None,
    lms: str = "",
    course: str = "",
    round: int | None = None,
    send: bool = False,
    drafts: File = None,
    again: str = "",
    to_me: bool = False,
    peer: bool = False,
    feedback: bool = False,
    ratings: RatingsRequest | None = None,
    figures: File = None,
    assign_slots: bool = False,
    dismiss: Sequence[str] | None = None,
    let_them_leave: bool = False,
    dry_run: bool = False,
    second_core: bool = True,
    progress: Callable[[str], None] = lambda step: None,
    **settings: object,
) -> Outcome:
    """Do what a command does to a spreadsheet or a file. Raises FormbotError.

    `subjects` are the students and teams that `why`, `move`, `swap` and `dissolve` take.
    """
    if len(subjects) != SUBJECTS.get(command, 0):
        raise UsageError(f"{command} takes {counted(SUBJECTS.get(command, 0), 'name')}, after the command.")
    kinds: dict[str, Kind] = {
        "notify": "feedback" if feedback else "team",
        "remind": "peer reminder" if peer else "reminder",
    }
    if (kind := kinds.get(command)) and drafts and (send or to_me):
        raise UsageError("--drafts is for drafts, and nothing is sent with it.", "Give one or the other.")
    if figures:
        require_matplotlib()
    key = Path(credentials) if credentials else None
    workbook = open_workbook(str(source), out=Path(out) if out else None, credentials=key)
    if to and google_id(str(to)):
        settings["publish_to"] = to
    imports = read_imports(Roster=roster, Rules=rules, Projects=projects, Slots=slots)
    publication = Publication(str(to or ""), lms, course, round)
    dry_run = dry_run or command == "why"
    request = Request(
        command,
        subjects,
        _options(settings),
        imports,
        publication,
        ratings=ratings or RatingsRequest(),
        choices=(*read_choices(use or {}), *choices),
        mailing=Mailing(kind, send or to_me, again, to_me, str(drafts or "")) if kind else None,
        let_them_leave=let_them_leave,
        assign_slots=assign_slots,
        dismiss=tuple(dismiss or ()),
        dry_run=dry_run,
        with_tabs=not (dry_run and command in (*SUBJECTS, "evaluate")),
        second_core=second_core,
        progress=progress,
    )
    # Noted first, so that the next run from here may finish a delivery that this one cannot.
    tickets = [ticket(request.id, to) for to in publication.destinations()]
    courier = Courier(
        workbook,
        partial(open_workbook, credentials=key),
        tickets if dry_run else folder.asked_for(*tickets),
        mailer_here,
    )
    vet = partial(_vet, workbook, named=bool(out), stop_if_open=stop_if_open)
    done = running.run(workbook, request, courier, vet)
    if figures and not dry_run:
        return replace(done.outcome, notices=(*done.outcome.notices, _draw(done, Path(figures))))
    return done.outcome


def read_imports(**files: File) -> dict[str, Tab]:
    """Each file by the tab that it fills. A workbook gives its sheet of that name, or else its first."""
    imports = {}
    for role, file in files.items():
        if file:
            tabs = read_file(Path(file))
            tab = next((tab for tab in tabs if tab.title.strip().title() == role), tabs[0])
            imports[role] = replace(tab, title=Path(file).name)
    return imports


def _options(settings: Mapping[str, object]) -> dict[str, str]:
    """Keyword arguments as they would be typed in Settings."""
    if unknown := settings.keys() - {setting.name for setting in SETTINGS}:
        names = ", ".join(setting.name for setting in SETTINGS)
        raise UsageError(f"There is no setting {min(unknown)}.", f"Choose from: {names}.")

    def typed(value: object) -> str:
        if isinstance(value, bool):
            return "yes" if value else "no"
        return "-".join(map(str, value)) if isinstance(value, tuple) else str(value).strip()

    return {name: typed(value) for name, value in settings.items() if value is not None}


def _as_tab(title: str, frame: "pd.DataFrame", role: str | None = None) -> Tab:
    if any(frame.index.names):
        frame = frame.reset_index()
    cells = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    return Tab(title, [[cell_text(value) for value in row] for row in (frame.columns, *cells)], role)


def _vet(workbook: Workbook, inputs: Inputs, *, named: bool, stop_if_open: bool) -> None:
    if "://" not in workbook.link:
        from formbot.term.companions import check_companion

        check_companion(Path(workbook.link), inputs, named=named)
    if stop_if_open and inputs.classroom.open_questions:
        raise OpenQuestionsError(inputs.classroom.open_questions)


def _draw(done: Plan, to: Path) -> str:
    drawn = save_figures(done.evaluation.problem, done.evaluation.assignment, to) if done.evaluation else []
    return f"Drew {listed([str(path) for path in drawn])}." if drawn else "These answers allow no figures."
