"""The frontier: a queue for each host, hosts ordered by when they are due, and claims that expire."""
