"""Helps a university library decide which books to buy."""

from ontoshelf.errors import OntoshelfError
from ontoshelf.workspace import Workspace

__all__ = ["OntoshelfError", "Workspace"]
