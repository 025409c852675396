"""The error that every package raises for a fault its caller can mend."""


class UserError(Exception):
    """Bad input or a missing prerequisite. The message is one line that names the cause."""
