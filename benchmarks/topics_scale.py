"""What learning, and a whole build, cost with ten times the pages, and after 1% more.

    python benchmarks/topics_scale.py DATA [--only learn|build]

DATA holds pages/encyclopaedia.jsonl.gz. Each run is a new process, so start-up is counted. Times
are of the CPU, the reasoner's included. Needs Linux or macOS.
"""

import argparse
import os
import subprocess
import sys
from concurrent.futures import Executor, ProcessPoolExecutor
from pathlib import Path

import topics_corpora as corpora

WORK = {"learn": "w.topics.learn(w.ontology.labels())", "build": "w.build()"}


def cost(folder: Path, work: str) -> tuple[float, float]:
    """Seconds, and megabytes at the peak."""
    code = f"import sys, ontoshelf; w = ontoshelf.Workspace(sys.argv[1]); {WORK[work]}"
    _, status, usage = os.wait4(subprocess.Popen([sys.executable, "-c", code, folder]).pid, 0)
    if status:
        sys.exit(f"{work} failed")
    megabyte = 2**20 if sys.platform == "darwin" else 2**10
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / megabyte


def measure(pages: list[dict], work: str, launcher: Executor) -> None:
    later = pages[::101]
    first = [page for at, page in enumerate(pages) if at % 101]
    with corpora.workspace_of(first[::10]) as workspace:
        small = launcher.submit(cost, workspace.folder, work).result()
    with corpora.workspace_of(first) as workspace:
        full = launcher.submit(cost, workspace.folder, work).result()
        corpora.add_pages(workspace, later)
        update = launcher.submit(cost, workspace.folder, work).result()
    for name, (seconds, megabytes) in {
        f"{len(first[::10])} pages": small,
        f"{len(first)} pages": full,
        f"{len(later)} more": update,
    }.items():
        print(f"{work}, {name}: {seconds:.1f} s, {megabytes:.0f} MB")
    print(f"ten times: {full[0] / small[0]:.1f}x the time, {full[1] / small[1]:.1f}x the memory")
    print(f"1% more: {update[0] / full[0]:.2f} of the time", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=WORK)
    arguments = parser.parse_args()
    # A child's peak memory starts at its parent's, so runs are launched from a small process.
    with ProcessPoolExecutor(1) as launcher:
        launcher.submit(int).result()
        rows = corpora.lines(arguments.data / "pages/encyclopaedia.jsonl.gz")
        pages = [{name: row[name] for name in ("url", "title", "text")} for row in rows]
        for work in [arguments.only] if arguments.only else WORK:
            measure(pages, work, launcher)
