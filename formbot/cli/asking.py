"""Settling open questions: with --use, or by asking the person at the terminal."""

import sys
from collections.abc import Iterator, Sequence

import typer

from formbot.cli.output import say
from formbot.model.classroom import ChosenUse, OpenQuestion, Use
from formbot.model.errors import UsageError


def typed_uses(typed: Sequence[str] | None) -> dict[str, str]:
    """Each WORDS=USE. The words may hold an equals sign, as in "1 = best"."""
    if wrong := [text for text in typed or () if "=" not in text]:
        raise UsageError(
            f'--use "{wrong[0]}" names no use.', 'Write --use "WORDS=USE", as in "Python=skill".'
        )
    return {words: use for words, _, use in (text.rpartition("=") for text in typed or ())}


def is_someone_there() -> bool:
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stdout))


def ask(questions: Sequence[OpenQuestion]) -> Iterator[ChosenUse]:
    """A choice for each question that the person settles."""
    for question in questions:
        say(f'"{question.wording}" holds {question.doubt}.')
        if question.options:
            _show(question.options)
            prompt = f"Type all {len(question.options)} numbers, from the least to the most"
            if order := _numbers(prompt, len(question.options), len(question.options)):
                options = tuple(question.options[n] for n in order)
                yield ChosenUse(question.titles[0], question.choices[0], options)
        else:
            _show(uses := (*question.choices, Use.IGNORE))
            if picked := _numbers("Type the number of its use", len(uses), 1):
                yield ChosenUse(question.titles[0], uses[picked[0]])
        say()


def _show(options: Sequence[str]) -> None:
    for number, option in enumerate(options, 1):
        say(f"  {number}  {option}")


def _numbers(prompt: str, most: int, count: int) -> list[int]:
    """That many different ones, counted from 0, or none."""
    offered = [str(number) for number in range(1, most + 1)]
    while True:
        line = typer.prompt(f"{prompt}, or press Enter to leave it open", default="", show_default=False)
        typed = line.replace(",", " ").split()
        if not typed or len(typed) == len(set(typed) & set(offered)) == count:
            return [offered.index(number) for number in typed]
