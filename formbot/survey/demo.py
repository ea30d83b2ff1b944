"""A made-up class that answers the survey, for the demo, the tests and the benchmarks."""

import random
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import product

from formbot.survey.questions import SKILLS, SurveyQuestion, survey

GIVEN = """
    Aaliyah Adrian Aiko Alejandro Amara Amir Ana Anders Anika Arjun Astrid Ayesha Beatriz Bilal Bongani
    Caleb Camille Carlos Chen Chiara Chidi Chloe Daniel Darius Deepa Diego Dmitri Elena Elias Emeka Emma
    Esra Ethan Farah Fatima Felix Finn Freya Gabriel Grace Gustavo Hana Harper Hassan Hiro Ibrahim Imani
    Ingrid Isaac Ivan Jamal Jasmine Javier Jiho Jonas Julia Kai Kamala Keisha Kenji Kofi Lars Layla Leon
    Lucia Malik Marta Mateo Maya Mei Milan Nadia Naomi Nikhil Noah Nora Olga Omar Oscar Paolo Priya Quinn
    Rafael Ravi Rosa Ruth Samir Sana Sofia Soren Tariq Tessa Theo Uma Valeria Viktor Wanjiru Xavier Yara
    Yusuf Zainab Zoe
"""
FAMILY = """
    Abara Acosta Adeyemi Ahmed Alvarez Andersen Baker Banerjee Becker Bianchi Botha Brennan Castro Chang
    Chopra Clarke Cohen Costa Dang Demir Diallo Dubois Duarte Edwards Eriksson Farouk Fischer Flores
    Fontaine Fraser Garcia Gill Gomez Gupta Haddad Hansen Hoang Horvat Hughes Ibarra Ito Iyer Jackson
    Jansen Jovanovic Kamau Kaplan Karimi Kelly Khan Kowalski Kumar Larsen Lindqvist Lopez Mahlangu Marino
    Mensah Meyer Mishra Moreau Murphy Nakamura Ndlovu Nguyen Novak Nowak Okafor Oliveira Ortiz Osei Park
    Patel Pereira Petrov Popescu Qureshi Rahman Ramos Reyes Rivera Rossi Said Santos Schmidt Shah Silva
    Singh Sokolov Suzuki Tanaka Torres Tran Usman Varga Vasquez Walker Wang Weber Yamamoto Yilmaz Zhang
"""
# The chance of being free at each time of day, on weekdays and at weekends, for three kinds of week.
WEEKS = (
    ((0.5, 0.6, 0.6, 0.2), (0.1, 0.2, 0.2, 0.1)),
    ((0.1, 0.3, 0.6, 0.7), (0.2, 0.4, 0.4, 0.3)),
    ((0.1, 0.1, 0.2, 0.6), (0.6, 0.7, 0.6, 0.4)),
)
OPENED = datetime(2026, 9, 7, 9)


def simulate(
    students: int, seed: int = 0, *, projects: Sequence[str] = (), sections: Sequence[str] = ()
) -> list[list[str]]:
    """The response spreadsheet of a class, header first."""
    rng = random.Random(seed)
    items = survey(SKILLS, projects, sections)
    names = [" ".join(pair) for pair in rng.sample(list(product(GIVEN.split(), FAMILY.split())), students)]
    appeal = [rng.gauss(0, 0.7) for _ in projects]
    rows = [["Timestamp", "Email Address", *(header for item in items for header in item.headers)]]
    sent = OPENED
    for index, name in enumerate(names):
        sent += timedelta(seconds=rng.randrange(20, 900))
        # Friends are a few places apart in one section, so that requests are often mutual.
        step = max(1, len(sections))
        near = [names[i] for i in range(index - 3 * step, index + 4 * step, step) if 0 <= i < students]
        near.remove(name)
        rng.shuffle(near)
        student = _Student(rng, name, index, near, appeal)
        stamp = f"{sent.month}/{sent.day}/{sent.year} {sent.hour}:{sent:%M:%S}"
        email = f"{name.lower().replace(' ', '.')}@example.edu"
        rows.append([stamp, email, *(answer for item in items for answer in student.answer(item))])
    return rows


class _Student:
    def __init__(
        self, rng: random.Random, name: str, index: int, near: list[str], appeal: list[float]
    ) -> None:
        self.rng, self.name, self.index, self.near, self.appeal = rng, name, index, near, appeal
        self.week = rng.choice(WEEKS)
        self.strength = rng.gauss(0, 0.6)

    def answer(self, item: SurveyQuestion) -> list[str]:
        rng = self.rng
        match item.topic:
            case "name":
                return [self.name]
            case "section":
                return [item.options[self.index % len(item.options)]]
            case "project":
                return [self._level(item, appeal) for appeal in self.appeal]
            case "free":
                days = (zip(item.options, self.week[day >= 5], strict=True) for day in range(7))
                return [", ".join(time for time, chance in day if rng.random() < chance) for day in days]
            case "mode":
                return rng.choices(item.options, (75, 17, 8))
            case "skill":
                return [self._level(item, self.strength - 0.2) for _ in item.rows]
            case "gpa":
                return rng.choices((*item.options, ""), (5, 18, 35, 32, 5, 5))
            case "wants":
                return ["; ".join(self.near[1:][: rng.choice((0, 0, 0, 1, 1, 2))])]
            case "avoids":
                return self.near[:1] if self.near and rng.random() < 0.1 else [""]
        return [rng.choice(item.options)]

    def _level(self, item: SurveyQuestion, lean: float) -> str:
        return item.options[min(4, max(0, round(2 + lean + self.rng.gauss(0, 1))))]
