"""Grading one notebook: a pure function of its bytes, its worksheet and the seed."""
