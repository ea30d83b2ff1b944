"""Many spreadsheets at once, some with one deadline, under Google's quota and with failing requests."""

from collections import Counter

from formbot.survey.demo import simulate
from tests.service.simulation import final_writes, is_final, setting, teams

STUDENTS, LATE = 8, 2


def crowd(sim, spreadsheets, with_deadline, *, seed=0, restart=False, **options):
    """Play it through, and return the figures. `wrong` counts the spreadsheets that did not end right.

    `seed` decides the answers, the failures and the order of the threads.
    """
    google, clock = sim.google, sim.clock
    classes = [simulate(STUDENTS, seed * spreadsheets + n) for n in range(spreadsheets)]
    urgent = range(spreadsheets - with_deadline, spreadsheets)  # the last that Drive lists
    books = [google.create(rows[:1] if n in urgent else rows[:-LATE]) for n, rows in enumerate(classes)]
    google.fail_randomly(10, seed=seed)
    clock.order.seed(seed)

    def until(done):
        began = clock.now()
        while not done() and clock.now() < began + 4 * 3600:
            sim.run(10)
        return clock.now() - began

    sim.start(**options)
    first_tabs = until(lambda: all("Settings" in book for book in books))
    deadline = clock.now() // 1 + 900
    for n in urgent:
        books[n]["Form Responses 1"].append(*classes[n][1:-LATE])
        sim.set_deadline(books[n], deadline - clock.now() // 1)
    sim.run(deadline - 240 - clock.now())

    # Every class gets more answers, timed so that Drive shows them, and the quota fills, at the deadline.
    before = [teams(book) for book in books]
    for book, rows in zip(books, classes, strict=True):
        book["Form Responses 1"].append(*rows[-LATE:])
        sim.edited(book)
    if restart:
        sim.start(**options)
    sim.run(deadline - clock.now())
    until(lambda: all(len(teams(book)) == STUDENTS and is_final(book) for book in books))
    settled = clock.now() - deadline
    writes = len(google.writes)
    sim.run(600)

    def is_right(n):
        book, now = books[n], teams(books[n])
        finals = [call.time for call in final_writes(google, book)]
        kept = n in urgent or before[n].items() <= now.items()
        once = n not in urgent or (len(finals) == 1 and finals[0] >= deadline)
        placed = sorted(row["Name"] for row in book["Teams"].records()) == sorted(
            r[2] for r in classes[n][1:]
        )
        return kept and once and placed and all(now.values()) and "Stopped" not in setting(book, "Status")

    asked = [call for call in google.log if call.kind in ("read", "write")]
    return {
        "wrong": sum(not is_right(n) for n in range(spreadsheets)),
        "doubled tabs": sum("(formbot" in title for book in books for title in book.titles),
        "seconds from deadline to last final teams": max(
            final_writes(google, books[n])[0].time for n in urgent
        )
        - deadline,
        "seconds until all had tabs": first_tabs,
        "seconds from deadline to last late answer": settled,
        "writes once settled": len(google.writes) - writes,
        "requests to Sheets": len(asked),
        "failed on purpose": sum(call.fault is not None for call in asked),
        "refused for quota": sum(call.status == 429 for call in asked),
        "most in a minute": max(Counter((call.kind, call.time // 60) for call in asked).values()),
    }
