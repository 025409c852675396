"""The default method: a cosine against sparse templates that are learned to tell categories apart."""

from categorizer.methods.default.model import TemplateModel

__all__ = ["TemplateModel"]
