"""Running student code away from the judge.

On the judge's side, `selection` picks a back end that passes the `canary`, `launch` starts runners
under it, and `session` talks to one in the `protocol`. All else runs in the other processes, and
must import nothing that holds a reference, a seed or a student's work.
"""
