"""What goes to a query worker, and what comes back."""

from dataclasses import dataclass

from ontoshelf.errors import InputError, LimitError, NotReadyError, OntoshelfError


class NotAcceptableError(InputError):
    """The answer cannot be written in any format that was asked for."""


class BusyError(LimitError):
    """Every worker is taken. The same query may succeed a little later."""


class ServerError(OntoshelfError):
    """The remote store cannot be reached, or will not do as it is asked."""


ERRORS = {
    error.__name__: error
    for error in (InputError, LimitError, NotAcceptableError, NotReadyError, ServerError)
}


@dataclass(frozen=True)
class Request:
    text: str
    table_type: str | None  # the media type for SELECT and ASK, if any is acceptable
    graph_type: str | None  # and for CONSTRUCT and DESCRIBE
    rows: int
    default_graphs: list[str]
    named_graphs: list[str]


@dataclass(frozen=True)
class Answer:
    media_type: str
    body: bytes  # UTF-8
