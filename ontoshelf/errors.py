"""Failures that a user can act on. Each message is one line: the cause, then what to do."""


class OntoshelfError(Exception):
    """The base of the family. Interfaces show these without a traceback."""


class InputError(OntoshelfError):
    """A file, setting or value cannot be used as it is."""


class NotFoundError(OntoshelfError):
    """The thing named does not exist."""


class NotReadyError(OntoshelfError):
    """An earlier step, such as `init`, `import` or `build`, has to come first."""


class LimitError(OntoshelfError):
    """The work was stopped at a stated limit of time, memory or size."""


class BuildError(OntoshelfError):
    """A build could not finish. The last snapshot still serves."""


class StorageError(OntoshelfError):
    """The disk is full, read-only or damaged. What was saved before is whole."""


class LockedError(OntoshelfError):
    """Another writer kept the record for too long. Nothing was changed: try again."""
