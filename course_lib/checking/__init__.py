"""How an answer is called, compared and explained: shared by `check` and the grader."""
