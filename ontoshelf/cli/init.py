from ontoshelf.cli.app import Call, app, replies
from ontoshelf.cli.output import Reply
from ontoshelf.workspace import Workspace


@app.command()
@replies
def init(call: Call) -> Reply:
    """Create a workspace. An existing one is left as it is."""
    with Workspace.create(call.folder) as workspace:
        return Reply(
            {"workspace": workspace.folder},
            f"{workspace.folder} is ready. Next: `ontoshelf import offers FILE`.",
        )
