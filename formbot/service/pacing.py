"""Stay inside Google's quota, which all spreadsheets share, and keep some of it for what is urgent."""

import threading
from collections.abc import Callable

from formbot.service.clock import Clock
from formbot.service.schedule import Priority

WINDOW = 61  # seconds: Google's minute, and one more for a request to get there
READS_IN_A_VISIT = 5
# How full the last minute may be for a request to go. What is left over is for commands run by hand.
SHARES = {Priority.DEADLINE: 0.97, Priority.EDITED: 0.9, Priority.UNSEEN: 0.8, Priority.ROUTINE: 0.65}
# Room comes free in bursts, a minute after it was used, and would go to whoever asked first. So once a
# request is turned away, the less urgent stand back for long enough to cover its visit's pauses.
RIGHT_OF_WAY = 10  # seconds


class Pacer:
    def __init__(self, clock: Clock, quota: int) -> None:
        self._clock, self._quota = clock, quota
        self._sent: dict[str, list[float]] = {"read": [], "write": []}
        self._turned_away: dict[str, dict[Priority, float]] = {"read": {}, "write": {}}  # when last
        self._lock = threading.Lock()

    def wait(self, kind: str, priority: Callable[[], Priority]) -> None:
        """Take a place in the quota. A deadline may arrive meanwhile, so `priority` is asked each time."""
        self._clock.sleep(0)  # raises if the service is stopping
        while True:
            with self._lock:
                if self._admits(kind, priority(), 1):
                    self._sent[kind].append(self._clock.now())
                    return
            self._clock.sleep(1)

    def has_room(self, priority: Priority, starting: int) -> bool:
        """Whether another visit fits beside some that are starting. Those under way come first."""
        with self._lock:
            return self._admits("read", priority, READS_IN_A_VISIT + starting)

    def _admits(self, kind: str, priority: Priority, requests: int) -> bool:
        now, turned_away = self._clock.now(), self._turned_away[kind]
        # Both spans are bounded on both sides, in case the computer's clock is set back.
        if any(other < priority and abs(now - when) < RIGHT_OF_WAY for other, when in turned_away.items()):
            return False
        self._sent[kind] = [sent for sent in self._sent[kind] if abs(now - sent) < WINDOW]
        if len(self._sent[kind]) + requests > int(SHARES[priority] * self._quota):
            turned_away[priority] = now
            return False
        return True
