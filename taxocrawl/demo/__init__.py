"""A small sports directory to try the whole loop on."""
