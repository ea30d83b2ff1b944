"""The second process saves time, and changes nothing else."""

import subprocess
import sys
from pathlib import Path

import pytest

from formbot.model.settings import Settings
from formbot.term import second_core
from tests.course import LocalCourse, write_csv
from tests.term.conftest import CLASS

pytestmark = pytest.mark.whole


def analysis(course):
    return [course.values(title) for title in ("Teams", "Alternatives", "Metrics")]


@pytest.fixture
def alone():
    course = LocalCourse(CLASS[:17])
    course.do("run")
    tabs = analysis(course)
    course.out.unlink()
    return tabs


@pytest.fixture
def two_cores(alone, monkeypatch):
    monkeypatch.setattr(second_core, "IS_AVAILABLE", True)
    return LocalCourse(CLASS[:17])


@pytest.fixture
def started(monkeypatch):
    processes, start = [], subprocess.Popen

    def recorded(*arguments, **options):
        processes.append(start(*arguments, **options))
        return processes[-1]

    monkeypatch.setattr(subprocess, "Popen", recorded)
    return processes


def test_two_cores_give_the_tabs_of_one(alone, two_cores, started, monkeypatch):
    taken, take = [], second_core.SecondCore.take
    monkeypatch.setattr(
        second_core.SecondCore, "take", lambda *given: taken.append(take(*given)) or taken[-1]
    )
    Path("pickle.py").write_text("raise SystemExit")  # a file that happens to be beside the class
    two_cores.do("run")
    assert analysis(two_cores) == alone
    assert any(taken)
    assert [process.returncode is not None for process in started] == [True]


def test_the_first_process_does_the_work_of_a_second_that_dies(alone, two_cores, started, monkeypatch):
    take = second_core.SecondCore.take

    def after_its_death(*given):
        started[0].kill()
        return take(*given)

    monkeypatch.setattr(second_core.SecondCore, "take", after_its_death)
    two_cores.do("run")
    assert analysis(two_cores) == alone


def test_a_second_process_that_cannot_be_started_is_done_without(alone, two_cores, monkeypatch):
    monkeypatch.setattr(sys, "executable", "no-such-python")
    two_cores.do("run")
    assert analysis(two_cores) == alone


def test_a_second_process_that_ends_before_it_reads_holds_nothing_up(started, monkeypatch):
    monkeypatch.setenv("PYTHONHOME", "nowhere")
    more_than_a_pipe_holds, settings = bytes(2**20), Settings()
    other = second_core.SecondCore(None, more_than_a_pipe_holds, [settings])
    assert other.take(settings) is None
    other.stop()
    assert started[0].returncode


def test_a_script_needs_no_guard_against_being_run_again():
    write_csv("class.csv", CLASS[:17])
    Path("script.py").write_text(
        "import formbot\n"
        "with open('runs.txt', 'a') as runs: runs.write('run')\n"
        "print(formbot.run('class.csv').status)"
    )
    assert subprocess.check_output([sys.executable, "script.py"], text=True, timeout=300) == "formed\n"
    assert Path("runs.txt").read_text() == "run"
