"""The address rule: a stranger's link must not lead the crawler into the operator's own network."""

from collections.abc import Iterable
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from taxonomy.errors import UserError

Address = IPv4Address | IPv6Address
Network = IPv4Network | IPv6Network

_GLOBAL_UNICAST = IPv6Network("2000::/3")
_NAT64 = IPv6Network("64:ff9b::/96")
# Special-purpose blocks that `is_global` lets through in some of the Python versions that we support.
_RESERVED = tuple(map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "3fff::/20")))


def parse_networks(networks: Iterable[str]) -> tuple[Network, ...]:
    parsed = []
    for network in networks:
        try:
            parsed.append(ip_network(network.strip(), strict=False))
        except ValueError:
            raise UserError(f"{network!r} is not an IP address or a network such as 10.0.0.0/8") from None
    return tuple(parsed)


def is_permitted(address: Address, allowed_networks: Iterable[Network] = ()) -> bool:
    """Whether an address is public, or lies in a network that the operator allowed."""
    reached = _destination(address)
    return _is_public(reached) or any(address in network or reached in network for network in allowed_networks)


def literal_address(host: str) -> Address | None:
    """The address that a normalized host stands for without a lookup, if any."""
    name = host.rstrip(".")
    if name == "localhost" or name.endswith(".localhost"):
        return IPv4Address("127.0.0.1")
    if ":" not in name and not name[-1:].isdigit():
        return None
    try:
        return ip_address(name.strip("[]"))
    except ValueError:
        return None


def _destination(address: Address) -> Address:
    """Unwrap the IPv6 forms that are delivered to an IPv4 address."""
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


def _is_public(address: Address) -> bool:
    if address.version == 6 and address not in _GLOBAL_UNICAST:
        return False
    return address.is_global and not address.is_multicast and not any(address in block for block in _RESERVED)
