"""The options of a choice or of checkboxes, recovered from the answers."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from formbot.model.words import plain
from formbot.text import vocabulary

_PIECE = re.compile(r"(?:[^,;\n，；、(]+|\((?:[^()]{0,200}\))?|(?<=\d),(?=\d\b(?![:-])))+")


def pieces(cell: str) -> list[str]:
    """A cell cut at commas, semicolons and line ends, but not inside brackets or a number."""
    return [piece for found in _PIECE.findall(cell) if (piece := found.strip())]


@lru_cache(maxsize=1 << 15)
def spelling(text: str) -> str:
    """What stays the same however an option is typed. C, C++ and C# differ."""
    return " ".join(re.findall(r"[^\W_]+[+#]*", plain(text))) or text


def split_options(answers: Mapping[str, int]) -> dict[str, tuple[str, ...]]:
    """The options in each answer, each in its commonest spelling.

    Forms does not escape a comma inside an option. Such a comma shows in that one of its sides
    is never seen without the other.
    """
    cut = {answer: pieces(answer) for answer in answers}
    seen: Counter[str] = Counter()
    pairs: Counter[tuple[str, str]] = Counter()

    for answer, parts in cut.items():
        for key in (keys := list(map(spelling, parts))):
            seen[key] += answers[answer]
        for pair in pairwise(keys):
            pairs[pair] += answers[answer]

    starts = {spelling(parts[0]) for parts in cut.values() if parts}
    capitalised = all(not parts[0][0].islower() for parts in cut.values() if parts)

    def is_one_option(left: str, right: str) -> bool:
        if capitalised and right.split()[0].islower() and spelling(right) not in starts:
            return True
        left, right = spelling(left), spelling(right)
        return pairs[left, right] == seen[left] == seen[right]

    split = {}
    for answer, parts in cut.items():
        options = parts[:1]
        for left, right in pairwise(parts):
            if is_one_option(left, right) and f"{left};" not in answer:
                options[-1] += f", {right}"
            else:
                options.append(right)
        split[answer] = options

    counts = option_counts(answers, split)
    usual: dict[str, str] = {}
    same = {o: usual.setdefault(spelling(o), o) for o in sorted(counts, key=lambda o: (-counts[o], o))}
    return {answer: tuple(dict.fromkeys(same[o] for o in options)) for answer, options in split.items()}


def option_counts(answers: Mapping[str, int], split: Mapping[str, Sequence[str]]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for answer, options in split.items():
        for option in options:
            counts[option] += answers[answer]
    return counts


def has_fixed_options(answers: Mapping[str, int]) -> bool:
    """Whether the answers were picked from a list, and not written freely."""
    counts = option_counts(answers, split_options(answers))
    total = counts.total()
    if total < 8:
        return all(len(option) < 90 for option in counts)
    return sum(n for n in counts.values() if n > 1) >= 0.6 * total


def are_ticked(answers: Mapping[str, int]) -> bool:
    """Whether answers hold several options each: the same ones in other company, and not a sentence."""
    several = sum(n for a, n in answers.items() if pieces(a)[1:] and not vocabulary.FIRST_PERSON.within(a))
    options = [piece for answer in answers for piece in pieces(answer)]
    return several > 0.3 * sum(answers.values()) and len(options) > len(set(options)) + (len(answers) > 2)
