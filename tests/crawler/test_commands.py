import pytest

from ontoshelf.cli.crawl import duration
from tests.crawler.sites import article, html


def test_crawl_list_and_update(site, cli, workspace):
    site.pages |= {"/": html(links=["/a", "/b"]), "/a": article("甲"), "/b": article("乙")}
    done = cli("crawl", "--topic", "天文", "--seed", site.url, "--delay", 0, "--max-pages", 2)
    assert done.stdout.startswith("天文: 2 fetched, 1 kept")
    assert site.url in cli("crawls").stdout
    updated = cli.json("update")
    assert (updated["crawls"][0]["kept"], updated["build"]["changed"]) == (1, True)
    assert [page["title"] for page in cli.json("pages", "乙")["pages"]] == ["乙"]


def test_a_crawl_that_gets_nothing_fails_with_the_cause(site, cli):
    done = cli("crawl", "--topic", "天文", "--seed", site.url, "--delay", 0)
    assert done.returncode == 1
    assert done.stderr.endswith(f"No page could be fetched. {site.url}/: HTTP 404.\n")


def test_durations():
    assert [duration(text) for text in ("90s", "1.5H", "1d", "0")] == [90, 5400, 86400, 0]
    with pytest.raises(ValueError, match="6h"):
        duration("6")
