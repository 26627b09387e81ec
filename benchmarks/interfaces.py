"""Times every command, endpoint and page, and the Python call behind each.

    python benchmarks/interfaces.py WORKSPACE [--only REGEX] [--through python api] [--profile]

WORKSPACE is built, and has holdings, offers and pages. It is copied, and not changed. A command
starts a process each time. The others run in one that lasts, so their first call pays for whatever
no earlier operation has loaded, and a repeat follows. Any error reply fails the run.
"""

import argparse
import cProfile
import pstats
import re
import sys
import time
from pathlib import Path
from string import Template

from interfaces_calls import Callers, FailedError
from interfaces_operations import INTERFACES, TIMED_ELSEWHERE, operations, untimed
from interfaces_samples import Samples
from served import copy_of, serving

from ontoshelf import Workspace
from ontoshelf.demo.site import served_site
from ontoshelf.errors import OntoshelfError

TOO_LONG_TO_REPEAT = 5  # seconds


class Timer:
    def __init__(self, callers, samples, profile):
        self._callers, self._samples, self._profile = callers, samples, profile
        self.failures = []

    def times(self, operation, interface):
        """The seconds of the first call and of the repeat; none, if either failed."""
        try:
            first = self._once(operation, interface)
            if interface == "cli" or first > TOO_LONG_TO_REPEAT:
                return [first]
            return [first, self._once(operation, interface)]
        except (FailedError, OntoshelfError) as error:
            self.failures.append(f"{operation.name}, through {interface}: {error}")
            return []

    def _once(self, operation, interface):
        line = operation.calls[interface]
        names = Template(f"{operation.needs} {line}").get_identifiers()
        values = {name: getattr(self._samples, name) for name in names}
        call = getattr(self._callers, interface)(line, values)
        start = time.perf_counter()
        _profiled(call) if self._profile and interface == "python" else call()
        seconds = time.perf_counter() - start
        self._callers.stop_jobs()
        return seconds


def _profiled(call):
    with cProfile.Profile(time.process_time) as profile:
        call()
    pstats.Stats(profile, stream=sys.stderr).sort_stats("cumulative").print_stats(25)


def measure(folder, chosen, interfaces, profile):
    """The seconds until the service was ready, each operation's times, and the failures."""
    with (
        copy_of(folder) as copy,
        serving(copy) as service,
        served_site() as site,
        Workspace(copy) as timed,
        Workspace(copy) as sampled,  # apart, so that finding samples warms nothing that is timed
    ):
        callers, rows = Callers(timed, service), {}
        timer = Timer(callers, Samples(sampled, service, callers, site), profile)
        for operation in chosen:
            if ways := [interface for interface in operation.calls if interface in interfaces]:
                rows[operation.name] = {way: timer.times(operation, way) for way in ways}
                print(row(operation.name, rows[operation.name]), file=sys.stderr)
    return service.ready_seconds, rows, timer.failures


def row(name, times):
    cells = {
        interface: " / ".join(f"{1000 * each:,.0f}" for each in seconds) or "failed"
        for interface, seconds in times.items()
    }
    return f"| {' | '.join([name, *(cells.get(interface, '') for interface in INTERFACES)])} |"


def worst(times):
    return max((max(seconds, default=float("inf")) for seconds in times.values()), default=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--only", default="", help="the operations whose names match this")
    parser.add_argument("--through", nargs="+", choices=INTERFACES, default=INTERFACES)
    parser.add_argument("--profile", action="store_true", help="profile each Python call")
    args = parser.parse_args()
    if missed := untimed(known := operations()):
        sys.exit(f"No operation calls {', '.join(missed)}. Add each to operations/.")
    if not (chosen := [each for each in known if re.search(args.only, each.name)]):
        sys.exit(f"No operation's name matches {args.only}.")
    ready, rows, failures = measure(args.workspace, chosen, args.through, args.profile)
    print(f"The service was ready in {ready:.1f} s. Milliseconds, first call / repeat:\n")
    print("| Operation | CLI | Python | API | Page |\n|---|--:|--:|--:|--:|")
    for name in sorted(rows, key=lambda name: -worst(rows[name])):
        print(row(name, rows[name]))
    print("\nTimed elsewhere:", "; ".join(f"`{c}` by {by}" for c, by in TIMED_ELSEWHERE.items()))
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()
