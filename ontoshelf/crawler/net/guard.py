"""Which addresses may be connected to: public ones, and private ones that the operator named."""

import ipaddress
import socket
from collections.abc import Callable, Iterable, Sequence

from ontoshelf.crawler import urls
from ontoshelf.errors import InputError

Resolver = Callable[[str], Sequence[str]]
Address = ipaddress.IPv4Address | ipaddress.IPv6Address

LARGEST_RANGE = 1024
_CAMPUS = ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "127.0.0.0/8", "fc00::/7", "::1/128")


def system_resolver(host: str) -> list[str]:
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(place[0]) for *_, place in found))


class Guard:
    def __init__(self, named: Iterable[tuple[str, int]], resolver: Resolver) -> None:
        self._named = {(_plain(address), port) for address, port in named}
        self._resolver = resolver

    def permitted(self, host: str, port: int) -> list[str]:
        """The host's addresses that may be used. Connect to these, never to the name."""
        return [
            address
            for address in self._resolver(host)
            if is_public(address) or (_plain(address), port) in self._named
        ]


def is_public(address: str) -> bool:
    plain = _plain(address)
    unicast = plain.version == 4 or plain in ipaddress.ip_network("2000::/3")
    return plain.is_global and unicast and not plain.is_multicast


def named_by(seeds: Iterable[str], resolver: Resolver) -> tuple[tuple[str, int], ...]:
    """The private addresses and ports that the seeds stand for today.

    They are remembered, so that a public name that later points inward names nothing.
    """
    named: set[tuple[str, int]] = set()
    for host, port in set(map(urls.address, seeds)):
        ports = urls.PORTS.values() if port in urls.PORTS.values() else (port,)
        try:
            addresses = resolver(host)
        except (OSError, UnicodeError):
            continue  # the crawl reports it
        for address in addresses:
            # Link-local addresses hold clouds' credentials: only writing one out names it.
            if not is_public(address) and (address == host or not _plain(address).is_link_local):
                named.update((address, each) for each in ports)
    return tuple(sorted(named))


def address_range(text: str) -> list[str]:
    """The addresses of "10.1.2.0/24" or "10.1.2.5-10.1.2.40"."""
    networks: Sequence[ipaddress.IPv4Network | ipaddress.IPv6Network]
    try:
        if "-" in text:
            first, last = (ipaddress.ip_address(end.strip()) for end in text.split("-"))
            networks = list(ipaddress.summarize_address_range(first, last))
        else:
            networks = [ipaddress.ip_network(text.strip(), strict=False)]
    except (ValueError, TypeError):
        raise InputError(
            f"{text} is not an address range. Write it as 10.1.2.0/24 or 10.1.2.5-10.1.2.40."
        ) from None
    if sum(network.num_addresses for network in networks) > LARGEST_RANGE:
        raise InputError(f"{text} holds more than {LARGEST_RANGE:,} addresses. Give a part of it.")
    addresses = [a for network in networks for a in (network if "-" in text else network.hosts())]
    campus = [ipaddress.ip_network(network) for network in _CAMPUS]
    if not all(any(address in network for network in campus) for address in addresses):
        raise InputError(
            f"{text} is not a private range. Ranges are for your own campus network:"
            " give other sites with --seed."
        )
    return list(map(str, addresses))


def _plain(text: str) -> Address:
    """The address itself, when it is IPv4 wrapped in IPv6."""
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv4Address):
        return address
    if address in ipaddress.ip_network("64:ff9b::/96"):
        return ipaddress.IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address
