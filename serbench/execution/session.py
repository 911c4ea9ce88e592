"""What the stages of one command share."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from serbench.components.registry import Registry
from serbench.errors import Problems
from serbench.execution.cache.keys import Keys
from serbench.execution.cache.store import Store
from serbench.execution.executor import Executor, Progress
from serbench.execution.identities import Identities
from serbench.notices import Notices


@dataclass
class Session:
    registry: Registry
    store: Store
    executor: Executor
    problems: Problems
    notices: Notices
    skip_bad_audio: bool

    @cached_property
    def keys(self) -> Keys:
        return Keys(self.store, self.registry.plugins.origins, self.registry.objects)

    @cached_property
    def identities(self) -> Identities:
        return Identities(self.store, self.keys, self.executor)

    def bad_audio(self, corpus: str, item: str, file: str, reason: str) -> None:
        """Refuse an unusable recording, or leave it out if the user has asked for that."""
        if self.skip_bad_audio:
            self.notices.leave_out(corpus, item, reason)
        else:
            self.problems.add(f"{file} {reason}")
            self.problems.advice = (
                "To leave unusable recordings out, set `skip_bad_audio: true` in the benchmark file"
                " (or pass --skip-bad-audio to a command that has none)."
            )


@contextmanager
def open_session(
    registry: Registry,
    problems: Problems,
    cache: Path | None,
    jobs: int | None,
    progress: Progress | None,
    skip_bad_audio: bool,
    scheduler: str | None = None,
) -> Iterator[Session]:
    notices = Notices()
    with Executor(jobs, progress, notices, scheduler) as executor:
        yield Session(registry, Store.open(cache), executor, problems, notices, skip_bad_audio)
