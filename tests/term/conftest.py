import pytest

from formbot.model.comparisons import Comparisons
from formbot.survey.demo import simulate
from tests.course import GoogleCourse, LocalCourse

CLASS = simulate(40, seed=3)


@pytest.fixture(autouse=True)
def without_comparisons(request, monkeypatch):
    """The alternatives take most of a run's time, and only tests marked `whole` look at them.

    The analysis tabs are still drawn.
    """
    if not request.node.get_closest_marker("whole"):
        monkeypatch.setattr("formbot.term.comparing.work_out", lambda *_: Comparisons())


# For tests of how a workbook is read or written. The others decide the same in either kind.
both_kinds = pytest.mark.parametrize("enrol", ["local", "google"], indirect=True)


@pytest.fixture
def enrol(request):
    """Makes a class from rows."""
    if getattr(request, "param", "google") == "local":
        return LocalCourse
    google = request.getfixturevalue("google")
    return lambda rows: GoogleCourse(google, rows)


@pytest.fixture
def course(enrol):
    """Sixteen students, already in four teams."""
    course = enrol(CLASS[:17])
    course.do("run")
    return course


@pytest.fixture
def late():
    return CLASS[17:]
