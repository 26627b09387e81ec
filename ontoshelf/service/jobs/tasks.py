"""What each job does. Each gives its report."""

from pathlib import Path
from typing import Any

from ontoshelf.errors import InputError
from ontoshelf.service.uploads import Uploads
from ontoshelf.workspace import Workspace


def run(workspace: Workspace, task: str, options: dict[str, Any]) -> object:
    if task == "build":
        return workspace.build(**options)
    if task == "crawl":
        return _crawl(workspace, **options)
    uploads, upload = Uploads(workspace.folder), options.pop("upload")
    path = uploads.path(upload)
    try:
        report = _import(workspace, task, path, **options)
    except InputError as error:  # the librarian knows the file by its name alone
        raise InputError(str(error).replace(str(path), path.name)) from None
    uploads.remove(upload)  # a list of requests names readers
    return report


def _crawl(workspace: Workspace, topic: str, refresh: bool) -> object:
    summary = workspace.crawler.crawl(topic, refresh=refresh, trust_seeds=False)
    if summary.stuck and summary.problems:
        raise InputError(f"No page could be fetched. {summary.problems[-1]}")
    return summary


def _import(workspace: Workspace, kind: str, path: Path, by: str | None, **options: Any) -> object:
    match kind:
        case "scheme":
            return workspace.ontology.import_scheme(path)
        case "ontology":
            return workspace.ontology.import_edited(path, by=by)
        case "pages":
            return workspace.pages.import_path(path)
        case "requests":
            return workspace.selection.requests.import_files([path], options["columns"])[0]
        case _:
            return workspace.catalog.import_file(kind, path, **options)
