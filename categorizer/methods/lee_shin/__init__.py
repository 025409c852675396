"""Lee and Shin, "Multilevel Automatic Categorization for Web Pages": short word lists, compared by cosine."""

from categorizer.methods.lee_shin.model import LeeShin
from categorizer.methods.lee_shin.vectors import page_vectors

__all__ = ["LeeShin", "page_vectors"]
