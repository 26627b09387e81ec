"""Turns a line of operations/*.toml into a call. An error reply raises `FailedError`."""

import json
import shlex
import subprocess
from string import Template
from urllib.parse import parse_qsl

from served import ONTOSHELF

from ontoshelf.errors import OntoshelfError


class FailedError(Exception):
    pass


class Callers:
    """A method for each interface. Each does what need not be timed, and gives the call."""

    def __init__(self, workspace, service):
        self._workspace, self._service = workspace, service
        self._session = service.session()

    def cli(self, line, values):
        words = [*ONTOSHELF, "-w", self._workspace.folder, *_filled(shlex.split(line), values)]
        typed = self._service.password

        def call():
            done = subprocess.run(words, input=typed, capture_output=True, encoding="utf-8")
            if done.returncode:
                raise FailedError((done.stderr or done.stdout).strip().splitlines()[-1])

        return call

    def python(self, line, values):
        source = f"workspace.{Template(line).substitute({name: name for name in values})}"
        code, names = compile(source, line, "eval"), values | {"workspace": self._workspace}

        def call():
            try:
                found = eval(code, names)
                return list(found) if hasattr(found, "__next__") else found
            except OntoshelfError as error:
                raise FailedError(str(error)) from error

        return call

    def api(self, line, values):
        method, address, body = f"{line} ".split(" ", 2)
        path, _, query = address.partition("?")
        url = self._service.url + _filled(path, values)
        sent = {"params": _filled(dict(parse_qsl(query)), values), **_body(body.strip(), values)}
        self._session.cookies.clear()
        return lambda: _checked(self._session.request(method, url, allow_redirects=False, **sent))

    page = api

    def stop_jobs(self):
        """A job that a call started would slow the calls after it."""
        for job in self.api("GET /api/jobs", {})().json():
            if job["state"] in ("waiting", "running"):
                self.api("POST /api/jobs/$job/stop", {"job": job["id"]})()


def _body(text, values):
    if text.startswith("{"):
        return {"json": _filled(json.loads(text), values)}
    form = dict(parse_qsl(text))
    file = values[form.pop("file").removeprefix("$")] if "file" in form else None
    return {
        "data": _filled(form, values),
        "files": file and {"file": (file.name, file.read_bytes())},
    }


def _filled(template, values):
    match template:
        case str():
            return Template(template).substitute(values)
        case list():
            return [_filled(item, values) for item in template]
        case dict():
            return {_filled(key, values): _filled(item, values) for key, item in template.items()}
    return template


def _checked(response):
    """Some pages show a failure beside their form, and one turns strangers away to sign in."""
    if not response.ok:
        raise FailedError(f"{response.status_code} {' '.join(response.text.split())[-300:]}")
    if "/sign-in?" in response.headers.get("Location", ""):
        raise FailedError("It asks for a sign-in.")
    if b'class="problem"' in response.content:
        raise FailedError(response.text.partition('class="problem"')[2].partition("</p>")[0])
    return response
