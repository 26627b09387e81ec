"""When a host may next be asked."""

import time
from dataclasses import dataclass

from ontoshelf.crawler.extract.dates import timestamp

LONGEST_WAIT = 300  # seconds; a host that wants more is left for a later crawl
LONGEST_PAUSE = 7 * 24 * 3600
MOST_STRIKES = 6
BUSY = (429, 502, 503, 504)


@dataclass
class Pace:
    delay: float  # from the end of one request to the start of the next
    ready_at: float = 0.0
    answered: int = 0
    strikes: int = 0  # signs of trouble in a row

    def window(self) -> int:
        """How many requests may be under way. Without a delay it widens, as the frontier learns."""
        return 1 if self.delay or self.strikes else 1 + self.answered // 50

    def rest(self, seconds: float) -> None:
        self.ready_at = max(self.ready_at, time.time() + min(seconds, LONGEST_PAUSE))

    def succeed(self) -> None:
        self.answered += 1
        self.strikes = 0
        self.rest(self.delay)

    def back_off(self, retry_after: str = "") -> None:
        self.strikes += 1
        asked = seconds_asked(retry_after, time.time())
        self.rest(max(self.delay, asked) if asked else max(self.delay, 0.25) * 2**self.strikes)

    def is_spent(self) -> bool:
        return self.strikes >= MOST_STRIKES or self.ready_at - time.time() > LONGEST_WAIT


def seconds_asked(retry_after: str, now: float) -> float:
    """Retry-After holds seconds or a date."""
    if retry_after.strip().isdecimal():
        return float(retry_after)
    return max(0.0, (timestamp(retry_after) or now) - now)
