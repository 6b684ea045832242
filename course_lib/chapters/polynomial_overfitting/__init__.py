"""Chapter 2: polynomials and overfitting."""
