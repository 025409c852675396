"""From documents to labels: methods, scoring and discovery."""
