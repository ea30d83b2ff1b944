"""How good the teams are, in figures and in plain words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

import numpy as np

from formbot.intake.classroom import Availability, Use
from formbot.report.layout import counted
from formbot.teams.brief import Assignment, Brief
from formbot.teams.facts import TeamFacts, describe, random_teams

TIMES_SHOWN = 3
NO_TIME = "No common time"
# Random teams are drawn until about this many students have been placed, within these bounds.
RANDOM_PLACEMENTS, RANDOM_DRAWS = 2_000, (2, 20)


@dataclass(frozen=True, eq=False)
class Scores:
    brief: Brief
    assignment: Assignment

    @cached_property
    def facts(self) -> list[TeamFacts]:
        return describe(self.brief, self.assignment.team_of, len(self.assignment.teams))

    @cached_property
    def totals(self) -> dict[str, float]:
        return self._totals(self.facts)

    @cached_property
    def random(self) -> dict[str, float]:
        """The same totals, as teams of these sizes would have them by chance."""
        draws = int(np.clip(RANDOM_PLACEMENTS // len(self.assignment.team_of), *RANDOM_DRAWS))
        drawn = [self._totals(describe(self.brief, random_teams(self.assignment, n))) for n in range(draws)]
        return {name: fmean(totals.get(name, 0) for totals in drawn) for name in self.totals}

    @cached_property
    def meets(self) -> list[str]:
        """Each team's best common times."""
        availability = self.brief.classroom.availability
        if availability is None:
            return [""] * len(self.facts)
        popularity = availability.can_attend.sum(0).tolist()
        return [
            _best_times(availability, facts.common, popularity) if availability.known[members].any() else ""
            for facts, members in zip(self.facts, self.assignment.members(), strict=True)
        ]

    def _totals(self, facts: Sequence[TeamFacts]) -> dict[str, float]:
        """Only what this form can measure."""
        room, totals = self.brief.classroom, {}
        if room.availability is not None or room.modes is not None:
            totals["teams_that_can_meet"] = float(sum(team.can_meet for team in facts))
        if pairs := sum(team.pairs for team in facts):
            totals["schedule_overlap"] = sum(t.overlap * t.pairs for t in facts if t.pairs) / pairs
        if room.traits_for(Use.SKILL):
            totals["teams_with_every_skill"] = sum(not team.missing_skills for team in facts)
        if room.wants:
            totals["requests_granted"] = sum(team.granted for team in facts)
            totals["askers_granted"] = sum(team.askers_granted for team in facts)
        if room.avoids:
            totals["avoid_requests_broken"] = sum(len(team.avoided) for team in facts)
        if room.traits_for(Use.DONT_ISOLATE):
            totals["students_isolated"] = sum(len({who for who, _ in team.isolated}) for team in facts)
        if self.brief.past_rounds:
            totals["repeated_pairs"] = sum(len(team.repeats) for team in facts)
        return totals

    def title(self) -> str:
        sizes = [team.size for team in self.facts]
        span = f"{min(sizes)}" if min(sizes) == max(sizes) else f"{min(sizes)} to {max(sizes)}"
        return f"{counted(sum(sizes), 'student')} in {counted(len(sizes), 'team')} of {span}"

    def headlines(self) -> list[str]:
        room, teams = self.brief.classroom, counted(len(self.facts), "team")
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
