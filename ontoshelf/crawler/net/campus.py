"""Ranges of private addresses, written as 10.1.2.0/24 or 10.1.2.5-10.1.2.40."""

import ipaddress
from collections.abc import Sequence

from ontoshelf.errors import InputError

Network = ipaddress.IPv4Network | ipaddress.IPv6Network

LARGEST_RANGE = 1024  # to crawl, address by address
_PRIVATE = ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "127.0.0.0/8", "fc00::/7", "::1/128")


def private_range(text: str) -> Sequence[Network]:
    networks = _networks(text)
    private = list(map(ipaddress.ip_network, _PRIVATE))
    if not all(any(n[0] in p and n[-1] in p for p in private) for n in networks):
        raise InputError(
            f"{text} is not a private range. Ranges are for your own campus network:"
            " give other sites with --seed."
        )
    return networks


def address_range(text: str) -> list[str]:
    networks = private_range(text)
    if sum(network.num_addresses for network in networks) > LARGEST_RANGE:
        raise InputError(f"{text} holds more than {LARGEST_RANGE:,} addresses. Give a part of it.")
    return [str(a) for network in networks for a in (network if "-" in text else network.hosts())]


def _networks(text: str) -> Sequence[Network]:
    try:
        if "-" not in text:
            return [ipaddress.ip_network(text.strip(), strict=False)]
        first, last = (ipaddress.ip_address(end.strip()) for end in text.split("-"))
        return list(ipaddress.summarize_address_range(first, last))
    except (ValueError, TypeError):
        raise InputError(
            f"{text} is not an address range. Write it as 10.1.2.0/24 or 10.1.2.5-10.1.2.40."
        ) from None
