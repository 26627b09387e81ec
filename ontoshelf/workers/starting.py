"""Starts one of this program's modules as a child that is spoken to through pipes."""

import os
import subprocess
import sys

_THREAD_COUNTS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


def start(module: str, *arguments: object) -> "subprocess.Popen[bytes]":
    # -P, and a path with no empty entry, keep the current folder's files from shadowing modules.
    command = [sys.executable, "-P", "-m", module, *map(str, arguments)]
    path = os.pathsep.join(filter(None, sys.path))
    environment = {**os.environ, **dict.fromkeys(_THREAD_COUNTS, "1"), "PYTHONPATH": path}
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=nowhere, env=environment)
