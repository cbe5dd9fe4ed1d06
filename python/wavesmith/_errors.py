"""The exceptions. Each can be pickled, so it can come back from a pool of processes."""

from __future__ import annotations

from ._results import Diagnostic, Finding, RunResult


class Error(Exception):
    """The base of Wavesmith's exceptions."""

    def __str__(self) -> str:
        return str(self.args[0]) if self.args else ""


class InputError(Error, ValueError):
    """An input, an option or an argument is wrong."""


class BuildError(InputError):
    """A source could not be assembled, compiled or linked. `diagnostics` has the warnings too."""

    def __init__(self, message: str, diagnostics: tuple[Diagnostic, ...] = ()) -> None:
        super().__init__(message)
        self.diagnostics = diagnostics


class KernelError(Error):
    """A launch found a mistake in the kernel. The arrays hold what the kernel did."""

    def __init__(self, message: str, result: RunResult) -> None:
        super().__init__(message, result)
        self.result = result

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.result.findings


class NodeError(Error):
    """Node is missing or too old."""


class ServerError(Error):
    """The Node process ended during a call. No array has changed, and the next call starts another process."""


class WavesmithWarning(UserWarning):
    """A diagnostic or a finding that is not an error."""
