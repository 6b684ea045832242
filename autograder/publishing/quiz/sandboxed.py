"""Call versions of one student's answers in a sandbox of their own."""

import contextlib
import inspect
from collections.abc import Sequence

from autograder.publishing.quiz import trial
from autograder.publishing.quiz.topic import Topic
from autograder.sandbox.launch import Launcher
from autograder.sandbox.protocol import calls
from autograder.sandbox.session import Fault, Session, open_session
from course_lib.checking import plain
from course_lib.checking.calling import Outcome
from course_lib.checking.spec import Case

_SET_UP_SECONDS, _CALL_SECONDS = 30, 3
_MOST_FAULTS = 2
_SET_UP = f"""{inspect.getsource(trial)}
notebooks = {{}}

def entry(helpers, source, name, cases):
    if helpers not in notebooks:
        notebooks[helpers] = {{"__name__": "notebook"}}
        exec(helpers, notebooks[helpers])
    return try_version(notebooks[helpers], source, name, cases)
"""


class StudentSandbox(contextlib.ExitStack):
    """Opens when it is first needed. Code that keeps stalling or ending it is tried no further.

    As when an error is carried forward, the other exercises are answered by their references.
    """

    def __init__(self, launcher: Launcher) -> None:
        super().__init__()
        self._launcher = launcher
        self._session: Session | None = None
        self._faults = 0

    def run(self, topic: Topic, source: str, cases: Sequence[Case]) -> list[Outcome]:
        """Like `Topic.run`, for code that is not ours."""
        if self._faults >= _MOST_FAULTS:
            return []
        called = topic.reached_from([source])
        helpers = [topic.setup, *(called[name].source for name in called if name != topic.name)]
        arguments = ("\n".join(helpers), source, topic.name, [case.encoded for case in cases])
        batch = calls("entry", [plain.encode(arguments)], [], _CALL_SECONDS, steps=None)
        try:
            (reply,) = self._opened().ask_batch(batch, {"detail": str}, 2 * _CALL_SECONDS)
            outcomes = [Outcome("value", result) for result in plain.decode(reply["detail"])]
            for outcome in outcomes:
                _ = outcome.value  # nothing from the sandbox is trusted to be readable
        except (Fault, plain.NotPlainError, TypeError):
            self.close()
            self._session = None
            self._faults += 1
            return []
        return outcomes

    def _opened(self) -> Session:
        if self._session is None:
            session = self.enter_context(open_session(self._launcher, {}))
            session.ask({"do": "watch", "package": "", "exercises": ["entry"]}, {}, _SET_UP_SECONDS)
            session.run(_SET_UP, _SET_UP_SECONDS)
            session.ask({"do": "choose", "by_trial": False, "imports": []}, {}, _SET_UP_SECONDS)
            self._session = session
        return self._session
