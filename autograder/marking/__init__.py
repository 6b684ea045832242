"""Marking by hand: the part of nbgrader's formgrader that reads answers and stores marks."""
