"""`course grade`."""

import os
import time
from pathlib import Path

import click

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

existing_file = click.Path(exists=True, dir_okay=False, path_type=Path)
jobs_option = click.option(
    "--jobs", type=click.IntRange(1), default=CORES, help="Notebooks at once.  [default: all cores]"
)
sandbox_option = click.option(
    "--no-sandbox",
    is_flag=True,
    help="Run student code with all your rights. Only if you trust it.",
)
out_option = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="grading",
    show_default=True,
    help="The grading folder. Use one for the whole term.",
)


@click.command()
@click.argument(
    "paths", nargs=-1, type=click.Path(exists=True, path_type=Path), metavar="[PATH]..."
)
@out_option
@jobs_option
@click.option(
    "--course",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Another nbgrader course to grade. The grading folder remembers it.",
)
@click.option(
    "--roster",
    "rosters",
    type=existing_file,
    multiple=True,
    help="A CSV of ids and names, a Canvas gradebook or a Moodle worksheet. Remembered.",
)
@click.option(
    "--settings",
    type=existing_file,
    help="Deadlines and extensions. Remembered.  [default: settings.toml in the grading folder]",
)
@click.option("--scheduler", metavar="ADDRESS", help="Grade on this Dask cluster, not here.")
@sandbox_option
def grade(
    paths: tuple[Path, ...],
    out: Path,
    jobs: int,
    course: Path | None,
    no_sandbox: bool,
    rosters: tuple[Path, ...],
    settings: Path | None,
    scheduler: str | None,
) -> None:
    """Grade notebooks, folders or LMS downloads.

    With no PATH, regrades what has changed and brings the results up to date.
    """
    started = time.monotonic()
    from autograder import pipeline
    from autograder.reporting.terminal import show_summary

    workers = pipeline.Workers(jobs, not no_sandbox)
    if scheduler:
        from autograder.grading.cluster import cluster_pool, cluster_size

        size = cluster_size(scheduler)
        workers = pipeline.Workers(size, not no_sandbox, lambda _: cluster_pool(scheduler))
    outcome = pipeline.grade(paths, out, course, workers, rosters, settings)
    show_summary(outcome, out, time.monotonic() - started)
