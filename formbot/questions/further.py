"""The uses that are settled once the class is known: requests in sentences, and chosen answers."""

from dataclasses import replace

from formbot.model.classroom import Classroom, Use
from formbot.model.errors import Finding
from formbot.people.names import Directory
from formbot.questions.form import Form, Item
from formbot.questions.rare import chosen_trait, holds_a_rare_role
from formbot.questions.requests import read_sentences, sentences_in
from formbot.text.columns import Respondents


def with_further_uses(room: Classroom, form: Form, who: Respondents) -> Classroom:
    for item in form.items:
        room = _with_chosen_answers(room, item, who)
    unused = [item for item in form.using(Use.IGNORE) if not item.override.use]
    unused = [item for item in unused if _use_of(room, item) is Use.IGNORE]
    texts = [*form.using(Use.PROSE), *(item for item in unused if sentences_in(item.column))]
    directory = Directory([*room.students, *room.absent] if texts else ())
    for item in texts:
        room = _with_sentences(room, item, who, directory)
    answered = settled(room, form)
    return replace(room, open_questions=tuple(q for q in room.open_questions if q.place not in answered))


def settled(room: Classroom, form: Form) -> set[str]:
    """The places of the questions that have found a use since the form was read, and so raise no doubt."""
    return {item.column.place for item in form.items if _use_of(room, item) is not item.use}


def _use_of(room: Classroom, item: Item) -> Use:
    return next(question.use for question in room.questions if question.column == item.column.index)


def _with_chosen_answers(room: Classroom, item: Item, who: Respondents) -> Classroom:
    column, override = item.column, item.override
    question = next(each for each in room.questions if each.column == column.index)
    if item.guess.use in (Use.IGNORE, Use.MIX, Use.SIMILAR, Use.SKILL) and holds_a_rare_role(column):
        question = replace(question, detected=Use.DEAL_OUT, use=override.use or Use.DEAL_OUT)
    findings: list[Finding] = []
    traits = room.traits
    if question.use is Use.DEAL_OUT or (question.use is Use.DONT_ISOLATE and override.answers):
        trait, findings = chosen_trait(question, column, who, override.answers, override.answers_place)
        question = trait.question
        traits = (*(each for each in traits if each.question.column != column.index), trait)
    elif override.answers:
        problem = f'Only these answers has no effect on a question that is used as "{question.use}".'
        remedy = f'Choose "{Use.DONT_ISOLATE}" or "{Use.DEAL_OUT}" under Use as, or clear the cell.'
        findings = [Finding(override.answers_place, problem, remedy, "Passed over it.")]
    questions = tuple(question if each.column == column.index else each for each in room.questions)
    return replace(room, questions=questions, traits=traits, findings=(*room.findings, *findings))


def _with_sentences(room: Classroom, item: Item, who: Respondents, directory: Directory) -> Classroom:
    found = read_sentences(item.column, who, room, directory, is_chosen=item.use is Use.PROSE)
    room = replace(room, findings=(*room.findings, *found.findings))
    if not (found.wants or found.avoids):
        return room
    avoids = dict.fromkeys((*room.avoids, *found.avoids))
    wants = [pair for pair in dict.fromkeys((*room.wants, *found.wants)) if pair not in avoids]
    reading = f"{len(found.wants):,} to work with, {len(found.avoids):,} to avoid"
    questions = tuple(
        replace(
            each, detected=each.detected if item.override.use else Use.PROSE, use=Use.PROSE, reading=reading
        )
        if each.column == item.column.index
        else each
        for each in room.questions
    )
    wants.sort(key=lambda pair: pair[0])
    return replace(room, questions=questions, wants=tuple(wants), avoids=tuple(avoids))
