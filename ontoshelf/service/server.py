"""Runs the application on waitress."""

from waitress.server import create_server

from ontoshelf.errors import InputError
from ontoshelf.service.app import LOOPBACK_NAMES, create_app
from ontoshelf.workspace import Workspace

THREADS = 8  # at most four wait on SPARQL workers, so some are always free


def serve(workspace: Workspace, host: str = "127.0.0.1", port: int = 8000) -> None:
    """Answers requests until the process is interrupted."""
    name = f"[{host}]" if ":" in host else host
    if name not in LOOPBACK_NAMES:
        raise InputError(f"Anyone who reached {host} could change the workspace. Use 127.0.0.1.")
    try:
        server = create_server(create_app(workspace), host=host, port=port, threads=THREADS)
    except OSError as error:
        raise InputError(f"Port {port}: {error.strerror}. Choose another with --port.") from None
    if workspace.snapshots.latest():
        workspace.recommender.warm()
    workspace.progress.finish()
    workspace.progress.note(f"Serving http://{name}:{port}/ . Stop with Ctrl+C.")
    server.run()
