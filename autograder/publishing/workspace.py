"""A student's own folder of notebooks."""

from pathlib import Path

from autograder import paths


def built_chapters() -> list[str]:
    return [name for name in paths.chapter_names() if paths.student_notebook(name).exists()]


def add_notebooks(folder: Path) -> list[Path]:
    """Copy in the student notebooks that `folder` lacks. Returns them, relative to it."""
    added = []
    for source in map(paths.student_notebook, built_chapters()):
        name = source.relative_to(paths.NOTEBOOKS)
        target = folder / name
        if not target.exists():
            content = source.read_bytes()
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
            added.append(name)
    return added
