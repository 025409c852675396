"""The curator's app and its REST API: a thin shell over the operations."""
