"""How good the teams are, in figures and in plain words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from formbot.comparison.scores import by_chance, score
from formbot.criteria.facts import TeamFacts, describe
from formbot.model.classroom import Availability
from formbot.model.problem import Problem
from formbot.model.teams import Assignment
from formbot.model.words import counted
from formbot.tabs.scorecard import plain_measures

TIMES_SHOWN = 3
NO_TIME = "No common time"
# By their names in --json, with their fields in Score.
TOTALS = {
    "teams_that_can_meet": "can_meet",
    "schedule_overlap": "overlap",
    "teams_with_every_skill": "skilled",
    "requests_granted": "granted",
    "askers_granted": "askers_granted",
    "avoid_requests_broken": "avoided",
    "students_isolated": "isolated",
    "repeated_pairs": "repeats",
}


@dataclass(frozen=True, eq=False)
class Scores:
    problem: Problem
    assignment: Assignment

    @cached_property
    def facts(self) -> list[TeamFacts]:
        return describe(self.problem, self.assignment.team_of, len(self.assignment.teams))

    @cached_property
    def totals(self) -> dict[str, float]:
        """Those that this form can measure."""
        in_use = score(self.problem, self.assignment.team_of)
        measured = {*plain_measures(self.problem, in_use)}
        measured |= {"askers_granted"} if "granted" in measured else set()
        return {name: getattr(in_use, field) for name, field in TOTALS.items() if field in measured}

    @cached_property
    def random(self) -> dict[str, float]:
        """The same totals, as teams of these sizes would have them by chance."""
        chance = by_chance(self.problem, self.assignment)
        return {name: getattr(chance, TOTALS[name]) for name in self.totals}

    @cached_property
    def meets(self) -> list[str]:
        """Each team's best common times."""
        availability = self.problem.classroom.availability
        if availability is None:
            return [""] * len(self.facts)
        popularity = availability.can_attend.sum(0).tolist()
        return [
            _best_times(availability, facts.common, popularity) if availability.known[members].any() else ""
            for facts, members in zip(self.facts, self.assignment.members(), strict=True)
        ]

    def title(self) -> str:
        sizes = [team.size for team in self.facts]
        span = f"{min(sizes)}" if min(sizes) == max(sizes) else f"{min(sizes)} to {max(sizes)}"
        return f"{counted(sum(sizes), 'student')} in {counted(len(sizes), 'team')} of {span}"

    def headlines(self) -> list[str]:
        room, teams = self.problem.classroom, counted(len(self.facts), "team")
        askers = len({asker for asker, _ in room.wants})
        wording = {
            "teams_that_can_meet": f"{{:,.0f}} of {teams} can meet; random teams would manage {{:,.0f}}.",
            "schedule_overlap": "Teammates share {:.0%} of their free times; random teams share {:.0%}.",
            "teams_with_every_skill": f"{{:,.0f}} of {teams} have someone for every skill; "
            "random teams would manage {:,.0f}.",
            "askers_granted": f"{{:,.0f}} of the {askers:,} who asked for a teammate got one; "
            "in random teams {:,.0f} would.",
            "avoid_requests_broken": f"Requests to avoid someone: {{:,.0f}} of {len(room.avoids):,} broken.",
            "students_isolated": "Students who are the only one of their group in a team: {:,.0f}; "
            "random teams would have {:,.0f}.",
            "repeated_pairs": "Pairs who were teammates before: {:,.0f}; random teams would have {:,.0f}.",
        }
        lines = [
            text.format(self.totals[n], self.random[n]) for n, text in wording.items() if n in self.totals
        ]
        if self.assignment.proven and self.totals:
            lines.append("These teams are proven best for these answers and settings.")
        return lines


def _best_times(availability: Availability, common: Sequence[int], popularity: Sequence[int]) -> str:
    """Times that suit most of the class are the sociable ones. Different days come first."""
    ranked = sorted(common, key=lambda meeting: -popularity[meeting])
    firsts = {int(availability.meeting_days[meeting]): meeting for meeting in reversed(ranked)}.values()
    best = sorted(ranked, key=lambda meeting: meeting not in firsts)[:TIMES_SHOWN]
    return "; ".join(availability.meetings[meeting] for meeting in sorted(best)) or NO_TIME
