"""The command line. Each module here adds its commands to `app`, and only formats answers."""

import importlib
import pkgutil

from ontoshelf.cli.app import app


def main() -> None:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    app(prog_name="ontoshelf")
