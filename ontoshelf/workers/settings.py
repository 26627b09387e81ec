"""The [workers] table of ontoshelf.toml."""

from dataclasses import dataclass

from ontoshelf.errors import InputError
from ontoshelf.settings import Section, setting


@dataclass(frozen=True)
class WorkerSettings(Section):
    TABLE = "workers"

    processes: int = setting(0, "Worker processes on this machine. 0 is one for each core, to 8.")
    cluster: str = setting(
        "", 'A Dask scheduler whose workers take their place: "tcp://10.1.2.3:8786".'
    )

    def __post_init__(self) -> None:
        if not 0 <= self.processes <= 256:
            raise InputError("processes must be from 0 to 256.")
