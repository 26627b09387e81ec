import click

from ontoshelf.cli.app import app, in_workspace
from ontoshelf.cli.output import Reply
from ontoshelf.workspace import Workspace

port_option = click.option("--port", type=click.IntRange(1, 65535), default=8000, help="The port.")


@app.command()
@click.option("--host", default="127.0.0.1", help="The address. Any but loopback needs an account.")
@port_option
@in_workspace
def serve(workspace: Workspace, host: str, port: int) -> Reply:
    """Serve the workbench, the JSON API and SPARQL."""
    from ontoshelf.service import server

    server.serve(workspace, host, port)
    return Reply({"stopped": True})
