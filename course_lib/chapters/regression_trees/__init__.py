"""Chapter 6: regression trees."""
