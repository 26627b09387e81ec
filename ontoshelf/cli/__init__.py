"""The command line. Each module here adds its commands to `app`, and only formats answers."""

import gc
import importlib
import pkgutil

import click

from ontoshelf.cli.app import app


def load() -> click.Group:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return app


def main() -> None:
    gc.set_threshold(50_000)  # loading books or subjects makes many objects, and next to no cycles
    load()(prog_name="ontoshelf")
