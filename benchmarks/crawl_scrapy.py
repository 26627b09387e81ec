"""The peer in crawl_speed.py: Scrapy with trafilatura. It needs only those two installed."""

import re
import sys
from collections.abc import Iterator
from typing import Any

import scrapy
import trafilatura
from scrapy.crawler import CrawlerProcess
from scrapy.linkextractors import LinkExtractor


class Spider(scrapy.Spider):
    name = "peer"

    def parse(self, response: Any) -> Iterator[Any]:
        if text := trafilatura.extract(response.text, include_comments=False):
            yield {"url": response.url, "text": text}
        yield from response.follow_all(self.links.extract_links(response))


if __name__ == "__main__":
    seed, output = sys.argv[1:]
    process = CrawlerProcess(
        {
            "FEEDS": {output: {"format": "jsonlines"}},
            "LOG_LEVEL": "ERROR",
            "ROBOTSTXT_OBEY": True,
            "DOWNLOAD_DELAY": 0,
            "CONCURRENT_REQUESTS_PER_DOMAIN": 8,
            "TELNETCONSOLE_ENABLED": False,
            "HTTPPROXY_ENABLED": False,
        }
    )
    links = LinkExtractor(allow="^" + re.escape(seed.rpartition("/")[0]))
    process.crawl(Spider, start_urls=[seed], links=links)
    process.start()
