"""Work out what `check` needs to know: results on the public cases, and never any code."""

import inspect
from collections.abc import Mapping

from autograder import reference
from autograder.answers import answers_of
from autograder.errors import CourseError
from course_lib import chapters
from course_lib.checking.calling import local_answer
from course_lib.checking.diagnosis import recognise
from course_lib.checking.marking import sit
from course_lib.checking.stored import KnownMistake, PublicPaper

PUBLIC_SEED = 0


def public_checks(chapter: str, sources: Mapping[str, str]) -> list[PublicPaper]:
    """Fails if a known mistake is not wrong, or cannot be told from another."""
    right, variants = reference.define(sources), answers_of(chapter)
    papers, problems = [], []
    for exercise in chapters.exercises(chapter):
        name = exercise.name
        if name not in right:
            raise CourseError(f"{chapter} has a spec for {name}, but no answer cell defines it.")
        drawn = reference.set_paper(exercise, right, PUBLIC_SEED)
        parameters = list(inspect.signature(right[name]).parameters)
        paper = PublicPaper(exercise, drawn.cases, drawn.expected, parameters, [])
        for mistake in variants[name].mistakes:
            wrong = reference.define({**sources, name: mistake.rewrite(sources[name])})[name]
            trials = sit(paper, local_answer(wrong, exercise.seconds))
            outcomes = [trial.outcome for trial in trials]
            twin = recognise(paper, trials, exactly=True)
            if not any(trial.fault for trial in trials):
                problems.append(f"{name}/{mistake.name} passes every public case.")
            elif all(outcome.kind != "value" for outcome in outcomes):
                why = f"{outcomes[0].kind} {outcomes[0].detail}"
                problems.append(
                    f"{name}/{mistake.name} never returns a result to know it by: {why}"
                )
            elif twin:
                problems.append(f"{name}/{mistake.name} cannot be told from {twin.name}.")
            section = mistake.section or exercise.section
            paper.mistakes.append(KnownMistake(mistake.name, mistake.hint, section, outcomes))
        papers.append(paper)
    if problems:
        raise CourseError("\n".join(problems))
    return papers
