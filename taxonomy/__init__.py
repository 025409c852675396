"""The category graph, its edits and its file formats."""
