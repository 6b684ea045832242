"""Chapter 3: ridge, lasso and elastic net."""
