"""Forming the alternatives in a second process, while the first forms the teams."""

import os
import pickle
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from queue import SimpleQueue
from threading import Thread

from formbot.model.garbage import rare_collections
from formbot.model.problem import Problem
from formbot.model.settings import Settings
from formbot.model.teams import Assignment
from formbot.term.methods import Method

# In a bundled program, sys.executable would start that program again.
IS_AVAILABLE = (os.cpu_count() or 1) > 1 and not getattr(sys, "frozen", False)


class SecondCore:
    """Forms the class under each of `wanted` in turn. The caller forms whatever it has not reached."""

    def __init__(self, method: Method, problem: Problem, wanted: list[Settings]) -> None:
        self._ahead, self._formed = list(wanted), dict[Settings, Assignment]()
        self._arrived = SimpleQueue[Assignment | None]()
        job = pickle.dumps((method, problem, wanted))
        # multiprocessing would run the caller's script again, and is refused to the service's workers.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import work; work()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        )
        # On a thread, since the other process is busy importing, or may have failed to start.
        self._thread = Thread(target=self._exchange, args=(job,), daemon=True)
        self._thread.start()

    def _exchange(self, job: bytes) -> None:
        with suppress(Exception), self._process as process:
            assert process.stdin and process.stdout
            process.stdin.write(job)
            process.stdin.close()
            while True:
                self._arrived.put(pickle.load(process.stdout))
        self._arrived.put(None)

    def take(self, settings: Settings) -> Assignment | None:
        """The teams, if they are done or under way."""
        while self._ahead and (not self._arrived.empty() or self._ahead[0] == settings):
            if (teams := self._arrived.get()) is None:
                self._ahead = []
            else:
                self._formed[self._ahead.pop(0)] = teams
        return self._formed.get(settings)

    def stop(self) -> None:
        self._process.kill()
        self._thread.join()


@rare_collections()
def work() -> None:
    """A failure goes unheard: the first process will meet the same trouble, and report it."""
    with os.fdopen(os.dup(1), "wb") as replies:
        os.dup2(2, 1)  # what a library prints must not get among the replies
        method, problem, wanted = pickle.load(sys.stdin.buffer)
        for settings in wanted:
            pickle.dump(method.form(replace(problem, settings=settings)), replies)
            replies.flush()
