import subprocess
import sys
from ipaddress import IPv6Address, ip_address

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.download.addresses import is_permitted, parse_networks
from crawler.download.origin import split_url
from taxonomy.errors import UserError

REFUSED = """0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 127.0.0.1 127.9.9.9 169.254.1.1 172.16.0.1 172.31.255.255 192.0.0.100
192.0.2.1 192.88.99.1 192.168.1.1 198.18.0.1 224.0.0.1 239.1.1.1 240.0.0.1 255.255.255.255 :: ::1 ::10.0.0.1 fe80::1
fec0::1 fc00::1 fd12::1 ff02::1 ff0e::1 2001:db8::1 2001::1 3fff::1 64:ff9b:1::1 ::ffff:0:10.0.0.1"""


@pytest.mark.parametrize("address", REFUSED.split())
def test_refused(address):
    assert not is_permitted(ip_address(address))


@pytest.mark.parametrize("address", ["11.0.0.1", "172.32.0.1", "100.128.0.1", "223.255.255.1", "2a00::1"])
def test_public(address):
    assert is_permitted(ip_address(address))


@given(st.ip_addresses(v=4) | st.ip_addresses(network="10.0.0.0/8"))
def test_an_ipv4_address_inside_an_ipv6_one_is_judged_as_itself(address):
    forms = [f"::ffff:{address}", f"64:ff9b::{address}", 0x2002 << 112 | int(address) << 80]
    assert {is_permitted(IPv6Address(form)) for form in forms} == {is_permitted(address)}


def test_allowed_networks():
    networks = parse_networks(["10.1.2.3/16", " fd00::/8", "192.168.0.7"])
    for address in ("10.1.9.9", "::ffff:10.1.9.9", "fd00::5", "192.168.0.7"):
        assert is_permitted(ip_address(address), networks)
    for address in ("10.2.0.1", "192.168.0.8", "::1"):
        assert not is_permitted(ip_address(address), networks)
    with pytest.raises(UserError, match="'office'"):
        parse_networks(["office"])


@pytest.mark.parametrize(
    "host", ["2130706433", "0x7f.1", "0177.0.0.1", "127.1", "127.0.0.1.", "①②⑦.0.0.1", "LOCALHOST.", "a.localhost"]
)
def test_every_spelling_of_an_address_is_seen_as_it(host):
    assert split_url(f"http://a.test@{host}/")[0].address == ip_address("127.0.0.1")


@pytest.mark.parametrize("host", ["a.test", "127.0.0.1.a.test", "localhost.test", "host1"])
def test_names_are_not_addresses(host):
    assert split_url(f"http://{host}/")[0].address is None


def test_the_rule_and_the_one_off_fetch_need_no_scrapy():
    code = "import sys, crawler.download.addresses, crawler.download.single; sys.exit('scrapy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
