"""Which way a question runs: free or busy, with or without. A wrong guess would do the opposite."""

import re
from dataclasses import dataclass

from formbot.model.words import fold
from formbot.text.cues import LONGEST_TEXT, NOT, UNSPACED, Cue, words_of

_FREE = Cue("""
    available, avail, free, hop on, can make, t make, cannot make, not make, can, cannot, cant, could, able
    unable, work for, work best, t work, not work, works, convenient, verfügbar, kannst, können, passt
    passen, frei, disponible*, disponível, disponíveis, disponibile, disponibili, dispo, dispos, libre*
    peux, pouvez, convien*, pued*, livre*, pode*, liber*, puoi, beschikbaar*, kun, kan, tillgänglig*, ledig*
    dostępn*, możesz, woln*, müsait, uygun, tersedia, bisa, свобод*, удобн*, можете, 空い, 可能, 参加でき
    有空, 空闲, 方便, 可以, 가능, geht, klappt, viene bien, vienen bien, consegu*, passar, passer, lukt
    riesci, sopi*, pasuj*, 集まれ, 出られ, 空き, 有时间, 能参加, odpowiada*, hodí, megfelel*, potrivi*
    підход*, подход*, müsait*, uygun*, you off, days off, day off, you around, have time, gaps
""")
_FREE_HINTS = Cue("""
    availability, meet, meeting*, ideal, great, perfect, best, suit*, good, prefer*, best time*, open
    possible, get together, join, stay, okay, ok, fine, zeit, treffen, reunir*, quedar, participar, encontr*
    disponibilité*, disponibilidad*, verfügbarkeit, 都合, disponibilità, gut
""")
_BUSY = Cue("""
    unavailab*, busy, conflict*, taken up, away, out of town, booked, absent, unfree, off limits, no go
    clash*, occupied, blocked, block out, blackout, avoid, inconvenient, impossible, bad, ruled out
    rule out, tied up, beschäftigt, verhindert, belegt, indisponib*, indispo, occupé*, ocupad*, occupat*
    impegn*, bezet, verhinderd, upptagen, zajęt*, niedostępn*, meşgul, sibuk, занят*, неудобн*, 都合が悪い
    都合の悪い, 忙, 바쁜, pris, prise, empêch*, 予定がある, abwesend, absente, ausente, hard, hardest
    difficult, worst, tricky, tough, awkward, struggle
""")
_BUSY_HINTS = Cue("""
    classes, lectures, have work, have practice, commitment*, committed, in class, have class*
    have lectures, at work, obligation*, cours, vorlesung*, termine*, clases, aula, aulas, lezion*
    compromis*, 授業, 有课, 수업
""")
_WANT = Cue("""
    want*, like, love, hoping, would rather, d rather, get along, get on, well with, prefer*, pref, prefs
    wish*, request*, hope, happy, enjoy, work well, keen, ideal, desired, nominate, möchte*, gern*, willst
    wunsch*, aimer*, souhait*, veux, voulez, voudr*, gustaría, quier*, prefi*, gostaria, quer, vorre*
    piacer*, vuoi, graag, wil, vill, gärna, chcia*, chcesz, ister*, istedi*, хот*, たい, 希望, 想, 싶, 원하
    lieber, am liebsten, elegir*, harías, encantaría, escolher*, preferis*, haluai*, ingin, mau
""")
_WANT_HINTS = Cue("""
    friend*, buddy, work with, teamed with, partnered with, placed with, matched with, put with
    working with, team with, group with, on your team, in your team, in your group, be with, paired with
    grouped with, samenwerken, zusammenarbeiten, me with, you with, you together, could choose, could pick
    already have a, already found, already formed, in mind
""")
_AVOID = Cue("""
    avoid*, anti, antipref*, different group, different team, another group, another team, distract*, poorly
    argue*, exclu*, apart, separate*, away from, veto, blacklist*, dislike*, uncomfortable, clash*, unwanted
    vermeid*, ungern, évit*, evit*, vermijd*, undvik*, unik*, istemedi*, istemez*, istemiyor*, избе*
    たくない, 避け, 避免, 피하, incompatib*, separ*, object, objection*, refus*, hate, unhappy, dread*
    bother*, upset, annoy*, unwilling, reluctant, hesitant, unsafe, steer clear
""")
_AVOID_HINTS = Cue("""
    bad, negative, issue*, concern*, hard to, hard time, conflict*, difficult*, trouble, struggle*, problem*
    tension, schlecht*, mauvais*, conflit*, konflikt*, mala, conflicto*, conflito*, block*, worst, worried
    nervous, drama, awkward, challenging, fallen out, falling out
""")
FREE, WANT, AVOID = _FREE | _FREE_HINTS, _WANT | _WANT_HINTS, _AVOID | _AVOID_HINTS

_IDLE = Cue("""
    no more than, not more than, no particular, at least, don't mind, wouldn't mind, not mind, not counting
    not including, problem set, problem sets, no specific, or not, no need, no máximo
""")
_PORTUGUESE = Cue("você, quem, quais, horário*, gostaria, trabalh*, disponível")  # where "no" is "in the"
# Clauses that explain a question or reassure the student, and so say nothing of its direction.
_ASIDE = Cue("""
    blank, empty, unticked, not ideal, unchecked, skip, otherwise, guarantee*, promis*, confidential*
    shared, told, tell, will try, do my best, do our best, required, optional, yourself, matter, worry
    may not, might not, leer, garant*, vertraulich, vide, blanco, vacío, branco, vuoto, leeg, пустым
""")
_CLAUSE = re.compile(
    r"[.?!:;()\[\]—–。？！（）]|\s-\s"
    r"|\b(?:i\.e|e\.g|but|so that|even if|because|due to|such as|wegen|à cause)\b"
    r"|,(?= (?:who|which|when)\b)"
)
_OR = re.compile(r"\b(?:or|oder|ou|eller)\b|/")
_NEUTRAL_TITLE = Cue("""
    availability, weekly availability, your availability, schedule, verfügbarkeit, disponibilité
    disponibilités, disponibilidad, disponibilidade, disponibilità, beschikbaarheid, teammate preferences
    team preferences, preferences, teammates, teammate requests
""")
_WITHOUT = Cue("without, except, ohne, außer, sans, sauf, sin, excepto, sem, senza, кроме")
_NOT = NOT | Cue("least")
NEAR = 6  # words from a cue to a later "not" that turns it: "kannst du gar nicht"


@dataclass(frozen=True)
class Direction:
    """Words for each way. Hints, such as "classes" for busy, give way to plain words."""

    towards: Cue
    towards_hints: Cue
    away: Cue
    away_hints: Cue
    mixed: bool | None  # what a clause with words for both ways means

    def of(self, question: str) -> bool | None:
        """True for what is wanted, False for what is not, and None if the question says neither or both."""
        found = {clause: way for clause in _clauses(question) if (way := self._of_clause(clause)) != ()}
        for is_minor in (_ASIDE.within, _NEUTRAL_TITLE.equals, self._only_hints):
            found = {clause: way for clause, way in found.items() if not is_minor(clause)} or found
        ways = {way for each in found.values() for way in each}
        return ways.pop() if len(ways) == 1 else None

    def is_silent(self, question: str) -> bool:
        return not any(map(self._of_clause, _clauses(question)))

    def _only_hints(self, clause: str) -> bool:
        return not (self.towards.within(clause) or self.away.within(clause) or _NOT.within(clause))

    def _of_clause(self, clause: str) -> tuple[bool, ...]:
        """No way, one, or both."""
        plain, hints = (
            sorted(
                [(at, True) for at in towards.starts(clause)] + [(at, False) for at in away.starts(clause)]
            )
            for towards, away in ((self.towards, self.away), (self.towards_hints, self.away_hints))
        )
        if not (cues := sorted(plain + hints)):
            return ()
        if UNSPACED.search(clause) and self.away.within(clause):
            return (False,)  # there, a word for "unwanted" holds its own "not" and its own "want"
        if nots := _NOT.starts(clause):
            # A "not" turns the next cue or, if there is none, the one just before it.
            if later := [way for at, way in cues if at >= min(nots)]:
                return (not later[0],)
            if not _WITHOUT.within(clause):
                is_near = f" {words_of(clause)} "[cues[-1][0] : min(nots)].count(" ") <= NEAR
                return (not cues[-1][1],) if is_near else (True, False)
        ways = tuple({way for _, way in plain or hints})
        return (self.mixed,) if len(ways) > 1 and self.mixed is not None else ways


def _clauses(question: str) -> list[str]:
    if _PORTUGUESE.within(question):
        question = re.sub(r"\bno\b", "", question, flags=re.I)
    parts = []
    for clause in filter(fold, _CLAUSE.split(question[:LONGEST_TEXT])):
        # "Like to join or to avoid" asks two things, and "not free or able" asks one.
        either, *rest = _OR.split(clause, maxsplit=1)
        parts += [clause] if _NOT.within(either) or not rest else [either, *rest]
    return [_IDLE.removed_from(part) for part in parts]


def is_denial(question: str) -> bool:
    """Whether a question of one clause is negative, whatever its verb: "Which days never?"."""
    clauses = _clauses(question)
    return len(clauses) == 1 and len(_NOT.starts(clauses[0])) == 1 and not _WITHOUT.within(clauses[0])


TIMES = Direction(_FREE, _FREE_HINTS, _BUSY, _BUSY_HINTS, mixed=None)
PEOPLE = Direction(_WANT, _WANT_HINTS, _AVOID, _AVOID_HINTS, mixed=False)  # "would like to avoid"
