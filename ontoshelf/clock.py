"""The local time, as imports, jobs and accounts record it."""

import datetime


def now() -> str:
    return datetime.datetime.now().isoformat(" ", "seconds")
