"""Runs that go wrong, in a module that a worker can import quickly."""

import os
import sys


def die(id, now, ask):
    os._exit(1)


def spin(id, now, ask, say=False):
    if say:
        ask(os.getpid())
    while True:
        pass


def blab(id, now, ask):
    print(id, file=sys.stderr, flush=True)
    raise KeyError(id)
