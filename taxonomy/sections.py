Section = tuple[str, ...]
