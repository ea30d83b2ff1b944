"""Time, and the threads that wait on it. Tests put a simulated clock in its place."""

import threading
import time
from collections.abc import Callable


class Stopping(BaseException):
    """Unwinds a thread when the service stops. As with KeyboardInterrupt, no retry may catch it."""


class Clock:
    def __init__(self) -> None:
        self.stopping = threading.Event()

    def now(self) -> float:
        return time.time()

    def sleep(self, seconds: float) -> None:
        if self.stopping.wait(seconds):
            raise Stopping

    def spawn(self, work: Callable[[], None]) -> None:
        # A daemon, so that a request which hangs cannot keep the process alive.
        threading.Thread(target=work, daemon=True).start()
