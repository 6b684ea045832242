"""The `course` command."""

import importlib
import pkgutil
from typing import Any

import click

from autograder import commands
from autograder.errors import CourseError


class _Course(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (CourseError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Course)
@click.version_option(package_name="regression-course")
def main() -> None:
    """Study, hand out and grade the regression course."""


for module in pkgutil.iter_modules(commands.__path__):
    main.add_command(
        getattr(importlib.import_module(f"{commands.__name__}.{module.name}"), module.name)
    )
