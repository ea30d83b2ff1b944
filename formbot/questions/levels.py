"""Where a worded answer lies on its scale, from 0 to 1, with 0.5 as the middle."""

from functools import lru_cache

from formbot.text import vocabulary
from formbot.text.cues import NOT, Cue

_STRONGLY = Cue("""
    strongly, completely, totally, fully, extremely, definitely, absolutely, voll, völlig, überhaupt, gar
    äußerst, tout à fait, du tout, totalmente, completamente, extremadamente, extremamente, helemaal
    zdecydowanie, полностью, совсем, 全く, 非常, 完全, 전혀
""")
_VERY = Cue("""
    very, highly, really, sehr, très, muy, muito, molto, zeer, heel, mycket, bardzo, çok, очень, とても, 很
    매우, well below, well above, far below, far above
""")
_SOMEWHAT = Cue("""
    somewhat, moderately, sort of, rather, kind of, eher, plutôt, assez, algo, abbastanza, redelijk, やや
""")
_FAIRLY = Cue("fairly, pretty, quite, reasonably")
# Phrases that do not mean what their words do.
_IDIOMS = ((Cue("not bad, not too bad, pas mal"), 0.5), (Cue("quite a bit, fair bit, good bit"), 0.65))
_MIDDLE = Cue("""
    neutral, neither, intermediate, not sure, unsure, moderate, average, medium, sometimes, okay, ok, maybe
    so so, indifferent, undecided, adequate, competent, working knowledge, mittel*, teils, neutre, moyen*
    intermédiaire, parfois, intermedi*, medio, média, regular, neutro, a veces, às vezes, gemiddeld
    neutraal, medel, średni*, orta, sedang, menengah, средн*, 普通, 中級, どちらとも, 一般, 中等, 中级, 보통
    중급, voldoende, don't mind, do not mind, either way
""")
_LITTLE = Cue("""
    beginner, novice, basic*, once or twice, once, probably not, played, dabbled, tried, shaky, new to
    not my thing, if i have to, if i must, if needed, if necessary, rusty, struggle, little, slight*
    limited, minimal, low, poor, weak, rarely, seldom, elementary, bit, heard of, below average, bad, barely
    anfänger*, grundkenntnisse, grundlagen, wenig*, gering*, schlecht, kaum, selten, débutant*, notions, peu
    faible, principiante, básic*, poco, poca, bajo, iniciante, pouc*, baix*, base, scars*, weinig, basis
    slecht, nybörjare, początkując*, podstawow*, słab*, başlangıç, az, pemula, dasar, начинающ*, начальн*
    базов*, новичок, низк*, 初心者, 初級, 少し, あまり, 入门, 初级, 初学, 초급, 초보, fragile, mal, malo
    ruim, fraco, matig, dålig*, плох*, onvoldoende, 较差, 差, needs work, needs improvement, one course
    one class, introductory
""")
_NONE = Cue("""
    none, never, nothing, definitely not, absolutely not, no way, no idea, no clue, zero, at all
    no experience, no knowledge, no prior, no interest, keine*, nie, aucun*, jamais, nul, nulle, ningun*
    nada, nulo, nunca, sin experiencia, nenhum*, nessun*, niente, per nulla, mai, geen, nooit, ingen, brak
    hiç, нет опыта, никогда, 未経験, なし, 没有, 없음, insuffisant, insuficiente, ungenügend, できない
    please no, no thanks
""")
_TOP = Cue("""
    expert*, excellent, master*, professional*, awesome, amazing, superb, teach, dream, daily, always
    outstanding, could teach, can teach, love, exceptional, native, best, most, first, 1st, highest, top
    favourite, favorite, profi, ausgezeichnet, immer, toujours, excelente, siempre, sempre, esperto, ottim*
    eccellente, especialista, uitstekend, ekspert, uzman, ahli, эксперт, отличн*, 精通, 专家, 전문가, 优秀
    pro, strongest, great deal, whatever it takes, as much as needed
""")
_BOTTOM = Cue("""
    worst, least, lowest, hate, terrible, last, moins, menos, meno, weakest, awful, fatal, pésim*
""")
_MUCH = Cue("""
    advanced, proficient, high, many times, many, several times, strong, a lot, lots, extensive*, often
    frequently, fluent, above average, great, significant, considerable, regularly, fortgeschritten*, hoch
    viel, oft, avancé*, confirmé*, beaucoup, souvent, avanzad*, alto, alta, mucho, mucha, bastante, avançad*
    avanzat*, gevorderd, veel, avancerad, zaawansowan*, ileri, mahir, продвинут*, высок*, 上級, 高级, 熟练
    고급
""")
_SOME = Cue("""
    some, fair, occasionally, a few, familiar with the, etwas, quelques, alguna, alguma, currently enrolled
    currently taking, in progress
""")
_FOR = Cue("""
    agree, good, well, probably, used it, can use, independently, solid, sounds good, comfortable, confident
    familiar, experienced, skilled, interested, interesting, like, keen, likely, important, excited, happy
    willing, knowledgeable, stimme, trifft, gut, sicher, interessiert, erfahren, d'accord, bon, bonne, bien
    à l'aise, intéressé*, de acuerdo, bueno, buena, interesad*, interesa, concordo, bom, boa, interessad*
    d'accordo, buon*, interessat*, eens, goed, geïnteresseerd, bra, dobr*, zgadzam, iyi, baik, согласен
    хорош*, интересно, そう思う, 得意, 興味, 同意, 感兴趣, 그렇다, satisfaisant, satisfactori*, bem, bene
    できる, 良好
""")
_AGAINST = Cue("""
    disagree, uncomfortable, unconfident, unfamiliar, inexperienced, unskilled, uninterested, dislike
    unlikely, unimportant, unsicher, desacuerdo, discordo, disaccordo, oneens, 苦手
""")


@lru_cache(maxsize=4096)
def level(answer: str) -> float | None:
    if vocabulary.YES.equals(answer) and not _MIDDLE.equals(answer):
        return 1.0
    if vocabulary.NO.equals(answer):
        return 0.0
    if idiom := next((at for cue, at in _IDIOMS if cue.within(answer)), None):
        return idiom
    strongly, very, fairly = (cue.within(answer) for cue in (_STRONGLY, _VERY, _FAIRLY))
    somewhat = fairly or _SOMEWHAT.within(answer)
    middle, much, negated = _MIDDLE.within(answer), _MUCH.within(answer), NOT.within(answer)
    if _NONE.within(answer):
        return 0.0
    if _LITTLE.within(answer):
        return 0.1 if very or strongly else 0.35 if middle or much else 0.3 if somewhat else 0.25
    if middle and not much:
        return 0.5
    if _BOTTOM.within(answer):
        return 0.0
    if _AGAINST.within(answer):
        return 0.0 if strongly or very else 0.375 if somewhat else 0.25
    if negated and any(cue.within(answer) for cue in (_FOR, _MUCH, _TOP)):
        return 0.0 if strongly else 0.3 if very or somewhat else 0.2
    if _TOP.within(answer):
        return 1.0
    if _SOME.within(answer):
        return 0.4
    if negated:
        return None
    if strongly or very:
        return 1.0 if strongly else 0.9
    if not (much or _FOR.within(answer)):
        return 0.55 if fairly else 0.5 if somewhat else None
    return 0.65 if fairly or middle else 0.6 if somewhat else 0.75 if much else 0.7
