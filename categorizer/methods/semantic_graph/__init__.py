"""Dichiu and Sgarciu, "Semantic graph classifier for HTML documents": energy spread through two rival word graphs."""

from categorizer.methods.semantic_graph.model import SemanticGraph

__all__ = ["SemanticGraph"]
