"""Where a worded answer lies on its scale, from 0 to 1, with 0.5 as the middle."""

import re
from functools import lru_cache
from statistics import mean

from formbot.text import vocabulary
from formbot.text.cues import Lexicon

# The entries under [levels]. An amount outweighs a quality: "a little confident" is little.
_AMOUNTS = {
    "none": 0,
    "bottom": 0,
    "heard_of": 0.15,
    "little": 0.25,
    "with_help": 0.35,
    "some": 0.4,
    "middle": 0.5,
    "not_bad": 0.55,
    "quite_a_bit": 0.65,
    "much": 0.75,
    "nearly_top": 0.85,
    "top": 1,
}
_QUALITIES = {"against": 0.25, "for": 0.7}
_STRETCH = {"strongly": 3, "very": 1.8, "fairly": 0.75, "somewhat": 0.5}  # of the distance from the middle
_WORDS = Lexicon(vocabulary.table("levels"))


@lru_cache(maxsize=4096)
def level(answer: str) -> float | None:
    clauses = [
        found for text in re.split(r"[,;:(.]|\s[-–—]|\bbut\b", answer[:200]) if (found := _of_clause(text))
    ]
    if vocabulary.is_yes_or_no(answer) and clauses != [(0.5, True)]:  # "OK" is the middle
        return float(vocabulary.YES.equals(answer))
    levels = [at for at, is_amount in clauses if is_amount] or [at for at, _ in clauses]
    return round(mean(levels), 3) if levels else None


def _of_clause(text: str) -> tuple[float, bool] | None:
    """Its level, and whether that is an amount."""
    kinds = [kinds[0] for _, kinds in _WORDS.read(text) if kinds]
    amounts, qualities = ([table[k] for k in kinds if k in table] for table in (_AMOUNTS, _QUALITIES))
    stretch = next((factor for kind, factor in _STRETCH.items() if kind in kinds), 1)
    if "none" in kinds:
        return 0, True
    if "against" in kinds and amounts:  # "slightly uncomfortable", "most reluctant"
        return 0.5 - mean(amounts) / 2, True
    at = mean(amounts or qualities or [_QUALITIES["for"]])
    if "not" in kinds and not (at == 0.5 and amounts):  # "neither good nor bad"
        if qualities and at < 0.5 and not amounts:
            return None  # "not unhappy"
        return 0 if stretch > 2 or at < 0.5 else 0.3 if stretch != 1 or amounts else 0.2, True
    if not (amounts or qualities) and stretch <= 1:
        return None if stretch == 1 else (0.55 if stretch > 0.5 else 0.5, True)
    return min(1, max(0, 0.5 + (at - 0.5) * stretch)), bool(amounts) or stretch != 1
