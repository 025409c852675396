import traceback

import pytest

from crawler.download.proxy import check_proxy
from crawler.download.rules import FetchRules
from taxonomy.errors import UserError

PASSWORD = "hunter2"


@pytest.mark.parametrize("form", ["socks5://u:{}@p.test:1", "http://u:{}@p.test:x", "http://u:1/{}@p.test", "u:{}@"])
def test_an_unusable_proxy_is_refused_without_repeating_it(form):
    with pytest.raises(UserError, match="proxy URL") as raised:
        check_proxy(form.format(PASSWORD))
    assert PASSWORD not in "".join(traceback.format_exception(raised.value))


def test_credentials_are_in_no_repr():
    url = f"HTTP://u:{PASSWORD}@[::1]:3128/"
    assert check_proxy(url).origin.host_and_port == "[::1]:3128"
    assert PASSWORD not in repr(FetchRules(proxy=url))
    assert "Basic" not in repr(check_proxy(url))


@pytest.mark.parametrize(
    "values",
    [{"user_agent": "a\r\nB: c"}, {"max_bytes": 0}, {"timeout": float("nan")}, {"allowed_networks": ["10.0.0.0/99"]}],
)
def test_unusable_rules(values):
    with pytest.raises(UserError):
        FetchRules(**values)
