"""One module for each `course` command. Each imports its machinery only when it runs."""
