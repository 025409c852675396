"""Which records an export holds, and the files that it writes them to."""
