"""The command line. Each module here adds its commands to `app`, and only formats answers."""

import importlib
import pkgutil

import click

from ontoshelf.cli.app import app


def load() -> click.Group:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return app


def main() -> None:
    load()(prog_name="ontoshelf")
