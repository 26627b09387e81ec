from decimal import Decimal

import pytest

from ontoshelf.service.pages import formats


@pytest.mark.parametrize(
    "url", ["javascript:alert(1)", " javascript:x", "data:text/html,", "//a.b"]
)
def test_only_the_web_is_linked_to(url):
    assert formats.web_address(url) == ""
    assert formats.web_address("HTTPS://example.org/") == "HTTPS://example.org/"


def test_numbers():
    assert formats.money(Decimal("12345.5")) == "12,345.50"
    assert [formats.percent(Decimal(d)) for d in ("0.75", "0.725", "1")] == ["75%", "72.5%", "100%"]
