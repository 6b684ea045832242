"""Chapter 4: the perceptron."""
