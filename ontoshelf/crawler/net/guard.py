"""Which addresses may be connected to: public ones, and private ones that the operator named."""

import ipaddress
import socket
from collections.abc import Callable, Iterable, Sequence

from ontoshelf.crawler import urls
from ontoshelf.crawler.net.campus import private_range

Resolver = Callable[[str], Sequence[str]]
Address = ipaddress.IPv4Address | ipaddress.IPv6Address


def system_resolver(host: str) -> list[str]:
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(place[0]) for *_, place in found))


class Guard:
    def __init__(
        self, named: Iterable[tuple[str, int]], ranges: Iterable[str], resolver: Resolver
    ) -> None:
        """`named` are addresses with their ports. In `ranges`, every port is permitted."""
        self._named = {(_plain(address), port) for address, port in named}
        self._networks = [network for text in ranges for network in private_range(text)]
        self._resolver = resolver

    def permitted(self, host: str, port: int) -> list[str]:
        """The host's addresses that may be used. Connect to these, never to the name."""
        return [address for address in self._resolver(host) if self.permits(address, port)]

    def permits(self, address: str, port: int) -> bool:
        plain = _plain(address)
        in_range = any(plain in network for network in self._networks)
        return in_range or (plain, port) in self._named or is_public(address)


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


def _plain(text: str) -> Address:
    """The address itself, when it is IPv4 wrapped in IPv6."""
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv4Address):
        return address
    if address in ipaddress.ip_network("64:ff9b::/96"):
        return ipaddress.IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address
