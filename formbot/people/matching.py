"""Which responses and roster rows are the same person."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import combinations

from rapidfuzz import fuzz

from formbot.people.identity import Record
from formbot.people.names import email_key, loose_key

MOST_SHARING = 20  # an id that more people typed is a placeholder


@dataclass(eq=False)
class Person:
    responses: list[Record] = field(default_factory=list)
    enrolments: list[Record] = field(default_factory=list)

    @property
    def latest(self) -> Record | None:
        """Without timestamps the fullest response wins, since the rows' order says nothing."""
        return max(self.responses, key=_recency, default=None)

    @property
    def records(self) -> list[Record]:
        """The roster's word first, then the responses from the latest back."""
        enrolments = sorted(self.enrolments, key=lambda record: (record.section, record.handles))
        return enrolments + sorted(self.responses, key=_recency, reverse=True)

    @property
    def handles(self) -> set[str]:
        return {handle for record in self.enrolments + self.responses for handle in record.handles}

    @property
    def names(self) -> set[str]:
        return {record.name_key for record in self.enrolments + self.responses} - {""}

    def absorb(self, other: "Person") -> None:
        self.responses += other.responses
        self.enrolments += other.enrolments
        other.responses, other.enrolments = [], []

    def __bool__(self) -> bool:
        return bool(self.responses or self.enrolments)


def _recency(record: Record) -> tuple[datetime, int, str, list[str], str]:
    return record.time or datetime.min, record.filled, record.digest, record.handles, record.name


def gather(responses: Sequence[Record], roster: Sequence[Record], *, collected: bool) -> list[Person]:
    """With `collected`, Forms vouches for each response's first email, so two of them are two people."""
    by_email: dict[str | int, Person] = defaultdict(Person)
    for n, record in enumerate(sorted(responses, key=_recency)):
        by_email[email_key(record.emails[0]) if collected and record.emails else n].responses.append(record)
    responders = list(by_email.values())
    now: dict[Person, Person] = {}
    for sharing in _index(responders, lambda person: person.handles).values():
        kept: list[Person] = []
        for person in sharing:
            while not person:
                person = now[person]
            alike = (
                other
                for other in kept[:MOST_SHARING]
                if other is person or (_may_merge(other, person, collected) and _names_agree(other, person))
            )
            if (same := next(alike, None)) is None:
                kept.append(person)
            elif same is not person:
                same.absorb(person)
                now[person] = same
    responders = [person for person in responders if person]

    # A student in two sections has two rows.
    by_identity: dict[tuple[str, ...] | int, Person] = defaultdict(Person)
    for n, record in enumerate(sorted(roster, key=lambda r: (r.handles, r.name_key, r.section))):
        by_identity[(record.name_key, *record.handles) if record.handles else n].enrolments.append(record)
    enrolled = list(by_identity.values())
    _enrol(responders, enrolled, collected)
    return [person for person in enrolled + responders if person]


def _enrol(responders: list[Person], enrolled: list[Person], collected: bool) -> None:
    """Match on the surest identifier first, so that a weaker one cannot take someone's place."""

    def of_kind(kind: str) -> Callable[[Person], set[str]]:
        return lambda person: {handle for handle in person.handles if handle.startswith(kind)}

    def loosely(person: Person) -> set[str]:
        return {loose_key(handle.partition(":")[2]) for handle in person.handles}

    def by_name(person: Person) -> set[str]:
        return person.names

    def by_short_name(person: Person) -> set[str]:
        """A roster has the middle names and second surnames that students leave out."""
        if not person.enrolments:
            return person.names
        names = [name.split()[:6] for name in person.names]
        return {" ".join(part) for name in names for size in (2, 3) for part in combinations(name, size)}

    if not enrolled:
        return
    stages = (of_kind("email:"), of_kind("id:"), loosely, by_name, by_short_name)
    for keys, listed in [(keys, _index(enrolled, keys)) for keys in stages]:
        claims: dict[Person, list[Person]] = defaultdict(list)
        for responder in filter(None, responders):
            found = {person for key in keys(responder) for person in listed.get(key, ())}
            if len(found) == 1:
                claims[found.pop()].append(responder)
        for person, claimants in claims.items():
            is_weak = keys is by_short_name or (keys is by_name and any(c.handles for c in claimants))
            if is_weak and (person.responses or claimants[1:]):
                continue  # namesakes, for all that anyone can tell
            for responder in sorted(claimants, key=lambda c: not _names_agree(person, c)):
                sure = keys is stages[0] or (keys is stages[1] and not person.responses and not claimants[1:])
                if _may_merge(person, responder, collected) and (sure or _names_agree(person, responder)):
                    person.absorb(responder)


def _index(people: Iterable[Person], keys: Callable[[Person], set[str]]) -> dict[str, list[Person]]:
    index = defaultdict(list)
    for person in people:
        for key in sorted(keys(person)):
            index[key].append(person)
    return index


def _may_merge(one: Person, other: Person, collected: bool) -> bool:
    return not (collected and all(any(r.emails for r in person.responses) for person in (one, other)))


def _names_agree(one: Person, other: Person) -> bool:
    """Bob Lee may be Robert Lee, but if Ann Wu typed his id, one of them mistyped."""
    pairs = [(a, b) for a in one.names for b in other.names]
    return not pairs or any(set(a.split()) & set(b.split()) or fuzz.ratio(a, b) >= 75 for a, b in pairs)


def lookalikes(people: Sequence[Person]) -> list[list[Person]]:
    """Groups that share an id, an email or a name, and that the roster does not show to differ."""
    index = _index(people, lambda person: person.handles | person.names)
    groups = {tuple(group): None for group in index.values() if len(group) > 1}
    return [list(group) for group in groups if not all(person.enrolments for person in group)]
