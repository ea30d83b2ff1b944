"""Each student's section, from the roster or else from the form."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from formbot.model.words import plain
from formbot.people.matching import Person
from formbot.text import vocabulary
from formbot.text.columns import Column
from formbot.text.cues import words_of

_FILLER = frozenset((vocabulary.SECTION_FILLER | vocabulary.ORDINAL_ENDS).phrases)
SECTION_NAME = re.compile(r"(?:section|lab|tutorial|period|recitation|seminar) #?\w{1,3}\b.{0,40}", re.I)
_TAUGHT = "(?:class|lab|lecture|seminar|studio|session|discussion|practical|clinical)"
_ATTENDED = re.compile(
    rf"\b{_TAUGHT} (?:\w+ )?(?:do you attend|are you (?:in|attending|assigned|signed up))\b"
    rf"|^(?:when|(?:what|which) (?:day|time)) is your (?:\w+ )?{_TAUGHT}$"
)


def is_section_title(header: str) -> bool:
    is_named = vocabulary.SECTION.within(header) or vocabulary.SECTION_ALONE.equals(header)
    return is_named or bool(_ATTENDED.search(words_of(header)))


def section_key(text: str) -> str:
    """The same for "Section 01", "sec 1" and "1"."""
    if vocabulary.NO_ANSWER.equals(text):
        return ""
    parts = [part.lstrip("0") or "0" for part in re.findall(r"\d+|[^\W\d_]+", plain(text[:200]))]
    return " ".join([part for part in parts if part not in _FILLER] or parts)


def holds_sections(column: Column) -> bool:
    """Whether the answers fall into a few groups, each large enough for a team."""
    sizes: Counter[str] = Counter()
    for answer, n in column.answers.items():
        sizes[section_key(answer)] += n
    return column.answered < 12 or sum(n for n in sizes.values() if n > 2) >= 0.8 * column.answered


def read_sections(people: Sequence[Person]) -> list[str]:
    """Empty where it is unknown. A section that only one student typed is taken for a slip."""
    listed = [next((r.section for r in person.records if r.row is None), "") for person in people]
    typed = [latest.section if (latest := person.latest) else "" for person in people]
    keys = {text: section_key(text) for text in set(typed)}
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for text in sorted(typed):
        spellings[keys[text]][text] += 1
    spellings.pop("", None)
    # One section for the whole roster is the course, and the form may know better.
    if len(set(listed) - {""}) > 1 or len(spellings) < 2:
        votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for section, text in sorted(zip(listed, typed, strict=True)):
            if section and keys[text]:
                votes[keys[text]][section] += 1
        if any(listed):
            usual = {key: counts.most_common(1)[0][0] for key, counts in votes.items()}
            usual |= {section_key(section): section for section in sorted(set(listed) - {""})}
            return [section or usual.get(keys[text], "") for section, text in zip(listed, typed, strict=True)]
    crowded = len(people) >= 4 * len(spellings)
    usual = {k: counts.most_common(1)[0][0] for k, counts in spellings.items() if counts.total() > crowded}
    return [usual.get(keys[text], "") for text in typed]
