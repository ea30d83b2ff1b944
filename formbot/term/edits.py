"""Hand edits: the difference between Teams as formbot wrote it and Teams as it is now."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from formbot.model.classroom import Student
from formbot.model.errors import Finding, FormbotError
from formbot.model.state import KnownStudent, State, Version
from formbot.model.teams import Team, team_key
from formbot.model.words import fold, listed
from formbot.tabs.teams_rows import TeamsRows
from formbot.term.recognition import CORRECTABLE
from formbot.text.table import is_yes


@dataclass(frozen=True)
class Edits:
    version: Version  # with the edits in it
    moved: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)


def take_edits(
    rows: TeamsRows, written: Version, state: State, students: Sequence[Student], projects: Sequence[str]
) -> Edits:
    grid = rows.grid
    present = {student.key for student in students}
    lines = {key: line for key, line in rows.line_of.items() if key in written.team_of or key in present}
    typed = {key: text for key, line in lines.items() if (text := grid.text(line, "Team"))}
    teams, renamed = _renames(written, typed)
    team_of, moved = dict(written.team_of), []
    by_name = {team_key(team.name): index for index, team in enumerate(teams)}
    sections = {student.key: student.section for student in students}
    for key, name in typed.items():
        if team_key(name) not in by_name:
            by_name[team_key(name)] = len(teams)
            like = teams[team_of.get(key, 0)]
            teams.append(
                replace(like, name=name, meets="", section=like.section and sections.get(key, like.section))
            )
        if team_of.get(key) != by_name[team_key(name)]:
            team_of[key] = by_name[team_key(name)]
            moved.append(key)
    if projects and written.has_projects:
        moved += _change_projects(rows, lines, written, teams, team_of, projects)

    pinned = {*written.pinned, *moved}
    if "Pinned" in grid.columns:
        ticked = {key for key, line in lines.items() if is_yes(grid.text(line, "Pinned"))}
        pinned = (pinned | ticked) - ({*written.pinned} & lines.keys() - ticked)
    version = replace(
        written,
        teams=teams,
        team_of=team_of,
        renamed=renamed,
        pinned=sorted(pinned & team_of.keys()),
        meets=_typed_times(rows, written, state.people, moved),
    )
    return Edits(version, moved, _damage(rows, written, state, students))


def corrections(rows: TeamsRows, people: Mapping[str, KnownStudent]) -> dict[str, dict[str, str]]:
    """Names, emails and sections that no longer read as formbot wrote them, by student and column."""
    # With History lost, nothing is known to have been written, so whatever differs from the answers counts.
    written = {key: people[key].written if key in people else {} for key in rows.line_of}
    return {
        key: {
            column: text
            for column in CORRECTABLE.keys() & rows.grid.columns.keys()
            if (text := rows.grid.text(line, column)) != written[key].get(column, "")
        }
        for key, line in rows.line_of.items()
        if written[key] or not people
    }


def rebuild(rows: TeamsRows, settings: dict[str, str]) -> Version | None:
    """The teams that the tab shows, for when History is lost."""
    grid = rows.grid
    members: dict[str, list[str]] = defaultdict(list)
    for key, line in rows.line_of.items():
        if name := grid.text(line, "Team"):
            members[name].append(key)
    if not members:
        return None
    sizes = [len(keys) for keys in members.values()]

    def commonest(keys: list[str], column: str) -> str:
        return Counter(grid.text(rows.line_of[key], column) for key in keys).most_common(1)[0][0]

    teams = [
        Team(name, min(sizes), max(sizes), *(commonest(keys, c) for c in ("Section", "Project", "Meets")))
        for name, keys in members.items()
    ]
    team_of = {key: index for index, keys in enumerate(members.values()) for key in keys}
    return Version(teams, team_of, settings, formed_for=len(team_of))


def _renames(written: Version, typed: Mapping[str, str]) -> tuple[list[Team], dict[str, str]]:
    """A whole team under one new name is a rename, unless another team keeps that name."""
    names: dict[int, list[str]] = defaultdict(list)
    for key, team in written.team_of.items():
        if key in typed:
            names[team].append(typed[key])
    sizes = Counter(written.team_of.values())
    new = {
        team: given[0]
        for team, given in sorted(names.items())
        if len(set(map(team_key, given))) == 1
        and 2 * len(given) > sizes[team]
        and written.teams[team].name not in given
    }
    while True:
        holders = {team_key(t.name): index for index, t in enumerate(written.teams) if index not in new}
        merged = [team for team, name in new.items() if holders.setdefault(team_key(name), team) != team]
        if not merged:
            break
        new = {team: name for team, name in new.items() if team not in merged}
    renamed = written.renamed | {written.given_name(written.teams[t].name): name for t, name in new.items()}
    teams = [replace(team, name=new.get(index, team.name)) for index, team in enumerate(written.teams)]
    return teams, {given: name for given, name in renamed.items() if given != name}


def _change_projects(
    rows: TeamsRows,
    lines: Mapping[str, int],
    written: Version,
    teams: list[Team],
    team_of: dict[str, int],
    projects: Sequence[str],
) -> list[str]:
    """A whole team takes its new project along; a student alone joins a team that has it."""
    known = {fold(project): project for project in projects}
    wanted: dict[int, dict[str, str]] = defaultdict(dict)
    for key, line in lines.items():
        text = rows.grid.text(line, "Project")
        before = written.teams[written.team_of[key]].project if key in written.team_of else ""
        if key in team_of and text and fold(text) not in (fold(before), fold(teams[team_of[key]].project)):
            if fold(text) not in known:
                raise FormbotError(
                    f'"{text}" is not a project.',
                    f"Choose from {listed(projects)}, or add it to the Projects tab.",
                    rows.grid.place(line, "Project"),
                )
            wanted[team_of[key]][key] = known[fold(text)]
    sizes = Counter(team_of.values())
    whole = [t for t, wishes in wanted.items() if len(wishes) == sizes[t] and len({*wishes.values()}) == 1]
    for team in whole:
        teams[team] = replace(teams[team], project=next(iter(wanted[team].values())))
    for team in sorted(wanted.keys() - whole):
        for key, project in wanted[team].items():
            hosts = [
                n for n, t in enumerate(teams) if (t.project, t.section) == (project, teams[team].section)
            ]
            if not hosts:
                taken = {team_key(t.name) for t in teams}
                number = next(n for n in range(len(teams) + 1, 2 * len(teams) + 2) if str(n) not in taken)
                hosts = [len(teams)]
                teams.append(replace(teams[team], name=f"Team {number}", project=project, meets=""))
            team_of[key] = min(hosts, key=lambda host: sizes[host])
            sizes[team_of[key]] += 1
    return [key for wishes in wanted.values() for key in wishes]


def _typed_times(
    rows: TeamsRows, written: Version, people: Mapping[str, KnownStudent], moved: list[str]
) -> dict[str, str]:
    meets = {key: text for key, text in written.meets.items() if key not in moved}
    if "Meets" not in rows.grid.columns:
        return meets
    # Another team's times, copied along with a move, are not the instructor's own.
    suggested = {p.written.get("Meets") for key, p in people.items() if key not in written.meets}
    for key, line in rows.line_of.items():
        text = rows.grid.text(line, "Meets")
        if key in written.team_of and key in people and text != people[key].written.get("Meets", text):
            meets[key] = "" if text in suggested else text
    return {key: text for key, text in meets.items() if text}


def _damage(rows: TeamsRows, written: Version, state: State, students: Sequence[Student]) -> list[Finding]:
    grid, findings = rows.grid, []
    place = grid.tab.title or "Teams"
    restored = "Put back what formbot last wrote."
    if not grid.lines():
        return [
            Finding(
                place,
                "The tab was deleted or emptied.",
                'For new teams, choose the Action "form new teams".',
                restored,
            )
        ]
    if grid.header_line < 0:
        hint = "If it still is, insert an empty row above the first student, and formbot will fill it."
        findings.append(Finding(place, "The header row was missing.", hint))
    if lost := [title for column, title in state.columns.items() if column not in grid.columns]:
        hint = "To put a column out of sight, hide it."
        findings.append(Finding(place, f"Columns were deleted or retitled: {listed(lost)}.", hint, restored))
    placed = [student for student in students if student.key in written.team_of]
    leave = "To take a student out of the class, add an exclude rule in Rules."
    if deleted := [s.shown for s in placed if s.key not in rows.line_of]:
        findings.append(Finding(place, f"There was no row for {listed(deleted)}.", leave, restored))
    cleared = [
        s.shown for s in placed if s.key in rows.line_of and not grid.text(rows.line_of[s.key], "Team")
    ]
    if cleared and "Team" in grid.columns:
        findings.append(Finding(place, f"The Team cell was empty for {listed(cleared)}.", leave, restored))
    present = {student.key for student in students}
    for key, line in rows.line_of.items():
        person, label = state.people[key].written, grid.text(line, "ID")
        if key in present and label and fold(label) != fold(person.get("ID", label)):
            problem = f'The ID "{person["ID"]}" was changed to "{label}".'
            hint = "Correct it in the responses or the roster."
            findings.append(Finding(place, problem, hint, restored))
        elif key not in present and key not in written.team_of and (team := grid.text(line, "Team")):
            problem = f'{person.get("Name") or label} is not in the class, and was given the team "{team}".'
            hint = "Bring them back first: delete their exclude rule, or add them to the Roster tab."
            findings.append(Finding(place, problem, hint, "Cleared the cell."))
    return findings
