"""From the paths that an instructor names to one stored notebook a student and worksheet."""
