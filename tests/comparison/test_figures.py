from dataclasses import replace

import pytest
from PIL import Image

import formbot
from formbot.comparison import figures
from formbot.model.errors import FormbotError
from tests.comparison.classes import made_up, unsearched


def save(problem, folder):
    return figures.save_figures(problem, unsearched(problem), folder)


@pytest.mark.filterwarnings("error")
def test_figures_are_drawn_whatever_is_in_a_name(tmp_path):
    problem = made_up(10, silent=1)
    names = [r"$\broken{$", "王芳", "x" * 300]
    students = [replace(each, name=names[n % 3]) for n, each in enumerate(problem.classroom.students)]
    saved = save(
        replace(problem, classroom=replace(problem.classroom, students=tuple(students))), tmp_path / "new"
    )
    assert [path.name for path in saved] == ["dendrogram.png", "biplot.png"]
    for path in saved:
        with Image.open(path) as image:
            assert image.convert("L").getextrema() == (0, 255)


def test_identical_answers_give_no_figures(tmp_path):
    assert save(made_up(8, identical=True), tmp_path) == []


def test_a_missing_extra_is_named_before_any_work(monkeypatch):
    monkeypatch.setattr(figures, "find_spec", lambda _: None)
    with pytest.raises(FormbotError, match="pip install matplotlib"):
        formbot.run("class.csv", figures="figures")


def test_a_folder_that_is_a_file_is_reported(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(FormbotError, match="Could not write"):
        save(made_up(8), tmp_path / "taken")
