"""Stored pages, and the settling that turns them into records.

A write changes one entry and marks it. All that follows from it, in its own partition or another (inbound links,
aliases, labels, the feed), is done by settling, which may be repeated or interrupted at any point.
"""
