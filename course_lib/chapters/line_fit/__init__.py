"""Chapter 1: fitting a line."""
