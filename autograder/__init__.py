"""The instructor's side: building the course, grading it and reporting on it."""
