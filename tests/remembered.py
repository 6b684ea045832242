"""Starting a sandbox takes seconds, and many tests grade the same few notebooks."""

import contextlib
import dataclasses

from autograder.grading.pool import local_pool, run_all


@contextlib.contextmanager
def running_each_once(environment):
    """Give a stand-in for `run_all` that has one sandbox, and grades no notebook twice."""
    results = {}
    with local_pool(1) as pool:

        def run(_pool, jobs, workers):
            for key, job in jobs:
                what = repr(job.notebook), job.worksheet.fingerprint, job.worksheet.earlier_lines
                if what not in results:
                    same_sandbox = dataclasses.replace(job, environment=environment)
                    results.update(run_all(pool, [(what, same_sandbox)], workers))
                yield key, results[what]

        yield run
