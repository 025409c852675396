"""Why a download gave no response."""

_PERMANENT = frozenset({"too-large", "endless", "private-address", "bad-url", "robots", "redirects", "ignored"})


class FetchError(Exception):
    """`reason` is a short slug to count by; `detail` is one line for a person, and never holds credentials."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail

    @property
    def transient(self) -> bool:
        """Whether asking again later may help."""
        return self.reason not in _PERMANENT

    def __str__(self) -> str:
        return f"{self.reason}: {self.detail}"
