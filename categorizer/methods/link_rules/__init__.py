"""Fürnkranz (1999): rules that classify each inbound link, and a vote among a page's links."""

from categorizer.methods.link_rules.model import LinkRules

__all__ = ["LinkRules"]
