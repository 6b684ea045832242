"""Shared by the tests: the chapters, their exercises and their reference answers."""

import functools
from types import SimpleNamespace

import nbformat

from autograder import paths, reference
from course_lib import chapters

CHAPTERS = [name for name in paths.chapter_names() if paths.student_notebook(name).exists()]
EXERCISES = [(chapter, spec) for chapter in CHAPTERS for spec in chapters.exercises(chapter)]

sources = functools.cache(reference.reference_sources)


def answers(chapter):
    """A chapter's reference functions, as attributes."""
    return SimpleNamespace(**reference.define(sources(chapter)))


def notebook_with(chapter, name, source):
    """The namespace of a notebook that is right except for one answer."""
    return reference.define({**sources(chapter), name: source})


def solution(chapter):
    return nbformat.read(paths.solution_notebook(chapter), as_version=4)


def untouched(chapter):
    return nbformat.read(paths.student_notebook(chapter), as_version=4)
