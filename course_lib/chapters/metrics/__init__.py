"""Chapter 7: metrics and the capstone."""
