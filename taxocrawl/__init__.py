"""A web crawler that sorts pages into a category hierarchy as it crawls, and grows that hierarchy."""
