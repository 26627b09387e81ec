"""Dates as pages and feeds write them."""

import datetime
import email.utils
import re

_NUMERIC = re.compile(
    r"(?<!\d)((?:19|20)\d\d)\s*[-/.年]\s*(\d\d?)\s*[-/.月]\s*(\d\d?)(?!\d)"
    r"|^(?:D:)?((?:19|20)\d\d)(\d\d)(\d\d)"
)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_WORDED = [
    re.compile(rf"\b{first}\s+{second},?\s+(?P<year>(?:19|20)\d\d)\b", re.I)
    for first, second in ((_DAY, _MONTH), (_MONTH, _DAY))
]


def find_date(text: str) -> datetime.date | None:
    """The first whole date in `text` whose day and month cannot be mistaken for each other."""
    try:
        if match := _NUMERIC.search(text):
            return datetime.date(*(int(part) for part in match.groups() if part))
        if match := _WORDED[0].search(text) or _WORDED[1].search(text):
            month = _MONTHS.index(match["month"].lower()) + 1
            return datetime.date(int(match["year"]), month, int(match["day"]))
    except ValueError:
        pass
    return None


def timestamp(text: str) -> float | None:
    """A time in ISO 8601 or in mail's and HTTP's form. Without a zone it is UTC."""
    for parse in (datetime.datetime.fromisoformat, email.utils.parsedate_to_datetime):
        try:
            moment = parse(text.strip())
            return moment.replace(tzinfo=moment.tzinfo or datetime.UTC).timestamp()
        except (ValueError, OverflowError):
            continue
    return None
