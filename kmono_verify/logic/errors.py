"""The exceptions of the core."""


class LogicError(Exception):
    """A term is ill-sorted, a rule does not apply, or a proof file is not a proof."""


class SolverError(LogicError):
    """The solver did not confirm a step. `answer` is `sat` or `unknown`."""

    def __init__(self, answer: str) -> None:
        super().__init__(f"the solver answered {answer} where a step needs unsat")
        self.answer = answer


class UndecidableError(Exception):
    """A value or a comparison could not be determined rigorously, so it counts neither way."""


class UndefinedError(UndecidableError):
    """An operation was applied outside its domain."""
