"""Running student code away from the judge.

`session` and `launch` are the judge's side. `warm`, `confinement` and `runner` run in the other
processes, and must import nothing that holds a reference, a seed or a student's work.
"""
