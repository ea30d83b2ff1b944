"""The survey's questions.

Ranges say "to", and no option holds a comma: Sheets reads 3-5 as a date, and Forms joins ticked
options with commas.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from formbot.model.errors import UsageError

SKILLS = ("Programming", "Data analysis", "Writing", "Presenting", "Design")
DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
TIMES = ("9 AM to 12 PM", "12 PM to 3 PM", "3 PM to 6 PM", "6 PM to 9 PM")
CONFIDENCE = ("1 - New to it", "2 - Shaky", "3 - Fair", "4 - Good", "5 - Could teach it")
INTEREST = ("1 - Not at all", "2 - A little", "3 - Somewhat", "4 - Very", "5 - Extremely")
GPAS = ("Below 2.5", "2.5 to 2.9", "3.0 to 3.4", "3.5 to 4.0", "Prefer not to say")
PRIVATE = "Optional. Give full names, separated by semicolons. Only your instructor sees this."


@dataclass(frozen=True)
class SurveyQuestion:
    topic: str
    kind: Literal["text", "choice", "grid", "checkbox grid"]
    title: str
    options: tuple[str, ...] = ()
    rows: tuple[str, ...] = ()
    help: str = ""
    required: bool = True

    @property
    def headers(self) -> list[str]:
        """The columns that Forms gives this question in the response spreadsheet."""
        return [f"{self.title} [{row}]" for row in self.rows] or [self.title]


def survey(
    skills: Sequence[str] = SKILLS, projects: Sequence[str] = (), sections: Sequence[str] = ()
) -> list[SurveyQuestion]:
    """A survey for teams, or for capstones if there are projects."""
    skills, projects, sections = _tidy(skills), _tidy(projects), _tidy(sections)
    if len(projects) == 1:
        raise UsageError("A capstone survey needs at least two projects.", "Give --project for each.")
    items = [
        SurveyQuestion("name", "text", "Your full name", help="As it appears on the class list."),
        len(sections) > 1 and SurveyQuestion("section", "choice", "Which section are you in?", sections),
        projects
        and SurveyQuestion("project", "grid", "How interested are you in each project?", INTEREST, projects),
        SurveyQuestion(
            "free",
            "checkbox grid",
            "When are you usually free to meet your team?",
            TIMES,
            DAYS,
            "Tick every time that could work, on campus time.",
            required=False,  # a required grid would need a tick on every day
        ),
        SurveyQuestion(
            "mode", "choice", "How can you meet your team?", ("Either way", "In person only", "Online only")
        ),
        skills
        and SurveyQuestion(
            "skill",
            "grid",
            "How confident are you in each skill?",
            CONFIDENCE,
            skills,
            "This is never graded. It helps to give every team a range of skills.",
        ),
        SurveyQuestion(
            "habit",
            "choice",
            "How many hours a week can you give to team work?",
            ("Less than 3 hours", "3 to 5 hours", "6 to 9 hours", "10 or more hours"),
        ),
        SurveyQuestion(
            "habit",
            "choice",
            "How do you usually handle deadlines?",
            ("I finish early", "I work steadily", "I work at the last minute"),
        ),
        SurveyQuestion(
            "habit",
            "choice",
            "Which role do you prefer in a team?",
            ("Leading", "Organising", "Building", "Checking the work"),
        ),
        SurveyQuestion("gpa", "choice", "What is your GPA?", GPAS, help="Optional.", required=False),
        SurveyQuestion("wants", "text", "Who would you like to work with?", help=PRIVATE, required=False),
        SurveyQuestion(
            "avoids", "text", "Who would you prefer not to work with?", help=PRIVATE, required=False
        ),
    ]
    return [item for item in items if isinstance(item, SurveyQuestion)]


def _tidy(names: Sequence[str]) -> tuple[str, ...]:
    """Forms refuses blank and repeated options, and line breaks inside one."""
    return tuple(dict.fromkeys(filter(None, (" ".join(name.split()) for name in names))))
