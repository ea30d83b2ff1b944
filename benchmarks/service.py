"""The service under load: python -m benchmarks.service

200 spreadsheets, 20 of them with one deadline, Google's quota enforced and one request in ten failing.
The clock is simulated: waits are skipped, while work, in real worker processes, takes its real time.
"""

import argparse
import json
import logging
import tempfile
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

from formbot.service import worker
from formbot.workbook.google.client import READ_TIMEOUT, WRITE_TIMEOUT
from tests.fake_google import FakeGoogle
from tests.fake_google.service import NoReply
from tests.fake_google.transports import in_process
from tests.service.crowd import crowd
from tests.service.simulation import Simulation, without_comparisons

LATENCY = {"read": 0.3, "drive": 0.3, "write": 2.0}  # seconds; assumed, not measured


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spreadsheets", type=int, default=200)
    parser.add_argument("--with-deadline", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--restart", action="store_true", help="restart four minutes before the deadline")
    parser.add_argument("--hang", action="store_true", help="a request that times out takes its full time")
    parser.add_argument("--quick", action="store_true", help="no workers or comparisons; work takes no time")
    given = parser.parse_args()
    logging.disable()
    # Each worker imports the main module again, which is slow unless its imports are loaded already.
    patch.object(worker, "PRELOADED", (*worker.PRELOADED, "tests.service.crowd", "responses")).start()

    google = FakeGoogle()
    sim = Simulation(google, charge_work=not given.quick)
    answer = google.handle

    def slowly(verb: str, url: str, *rest: object) -> object:
        if "/token" in url:  # made under a lock, where the simulated clock cannot follow
            return answer(verb, url, *rest)
        kind = "write" if verb == "POST" else "drive" if "/drive/" in url else "read"
        sim.clock.sleep(LATENCY[kind])
        try:
            return answer(verb, url, *rest)
        except NoReply as silence:
            if given.hang and silence.args == ("timeout",):
                sim.clock.sleep(WRITE_TIMEOUT if kind == "write" else READ_TIMEOUT)
            raise

    google.handle = slowly
    analysis = without_comparisons() if given.quick else nullcontext()
    with tempfile.TemporaryDirectory() as folder, in_process(google), sim.running(), analysis:
        key = Path(folder, "key.json")
        key.write_text(json.dumps(google.key()), encoding="utf-8")
        options = {"seed": given.seed, "restart": given.restart, "credentials": key}
        options |= {} if given.quick else {"run": None}
        figures = crowd(sim, given.spreadsheets, given.with_deadline, **options)
    for name, figure in figures.items():
        print(f"{name:48}{figure:8,.0f}")


if __name__ == "__main__":
    main()
