"""Who made a change to a topic or a subject, and when."""

import datetime
import getpass

from ontoshelf.errors import InputError


def signature(by: str | None) -> tuple[str, str]:
    """The name given, or else the system's user, and the local time."""
    now = datetime.datetime.now().astimezone().isoformat(timespec="seconds")
    try:
        return " ".join((by or "").split()) or getpass.getuser(), now
    except (KeyError, OSError):  # as in a container
        raise InputError("The system does not know who you are. Give a name with --by.") from None
