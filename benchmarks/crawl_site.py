"""Sites on loopback for the crawl benchmarks."""

import gzip
import html
import json
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit


@contextmanager
def serving(page: Callable[[str], bytes | None]) -> Iterator[tuple[str, list[str]]]:
    """Yields the site's address, and the log of the paths asked for, robots.txt aside."""
    log: list[str] = []

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            path = unquote(urlsplit(self.path).path)
            if path != "/robots.txt":
                log.append(path)
            body = page(path)
            self.send_response(200 if body else 404)
            self.send_header("Content-Type", "text/html")
            self.send_header("Content-Length", str(len(body or b"")))
            self.end_headers()
            self.wfile.write(body or b"")

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", log
        finally:
            server.shutdown()


class Encyclopaedia:
    """Articles (name, title, text, links) as a site, each linked where it is first mentioned."""

    def __init__(self, data: Path) -> None:
        with gzip.open(data / "pages/encyclopaedia.jsonl.gz", "rt", encoding="utf-8") as file:
            self.articles: dict[str, Any] = {row["name"]: row for row in map(json.loads, file)}

    def page(self, path: str) -> bytes | None:
        if not (article := self.articles.get(path[1:])):
            return None
        links = {
            html.escape(self.articles[name]["title"]).lower(): name
            for name in article["links"]
            if name in self.articles
        }

        def link(words: str) -> str:
            name = links.pop(words.lower(), None)
            return f'<a href="/{quote(name, safe="")}">{words}</a>' if name else words

        text = html.escape(article["text"]).replace("\n", "</p><p>")
        if links:
            titles = "|".join(map(re.escape, sorted(links, key=len, reverse=True)))
            text = re.sub(f"(?<= )({titles})", lambda match: link(match[0]), text, flags=re.I)
        unmentioned = "".join(f"<li>{link(title)}</li>" for title in list(links))
        title = html.escape(article["title"])
        body = f"<main><h1>{title}</h1><p>{text}</p></main><ul>{unmentioned}</ul>"
        return f"<!doctype html><meta charset=utf-8><title>{title}</title>{body}".encode()
