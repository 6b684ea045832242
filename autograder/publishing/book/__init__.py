"""The web book, made from the solution notebooks and their stored outputs."""
