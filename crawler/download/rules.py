"""What the operator decides about every download."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from crawler.download.addresses import Network, parse_networks
from crawler.download.proxy import check_proxy
from taxonomy.errors import UserError


@dataclass(frozen=True)
class FetchRules:
    """Making one raises UserError if a value is unusable."""

    user_agent: str = "taxocrawl"
    proxy: str | None = field(default=None, repr=False)
    max_bytes: int = 10 * 2**20  # of the body, both as sent and as expanded
    timeout: float = 30.0  # for the whole exchange, from the name lookup to the last byte
    allowed_networks: Sequence[str] = ()
    networks: tuple[Network, ...] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        if self.proxy:
            check_proxy(self.proxy)
        if not self.user_agent.isprintable():
            raise UserError("the user agent must be one line of printable text")
        if not (self.max_bytes > 0 and self.timeout > 0):
            raise UserError("the size limit and the timeout of a download must be above zero")
        object.__setattr__(self, "networks", parse_networks(self.allowed_networks))
