"""Lets stock nbgrader commands work from the repository's root."""

c = get_config()  # noqa: F821

c.CourseDirectory.source_directory = "solutions"
c.CourseDirectory.release_directory = "notebooks"
# nbgrader releases every file beside a notebook, and the Jupytext pairs hold the answers.
c.CourseDirectory.ignore = [".ipynb_checkpoints", "__pycache__", "feedback", "*.pyc", "*.py"]
c.Execute.timeout = 120
