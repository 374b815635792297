"""The result of each run in use, worked out anew whenever the stored run has changed."""

from collections.abc import Collection

from pendweb.experiments.batch import Outcome
from pendweb.experiments.kinds import experiment_of
from pendweb.experiments.result import Result
from pendweb.experiments.run import Run
from pendweb.formats.notebook import Findings
from pendweb.lab.job import Job
from pendweb.lab.store import Store
from pendweb.records import Refusal


class Results:
    """A fit goes on when its run is put away, so that the notebook gets its result."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._outcomes: dict[str, tuple[Run, Outcome]] = {}
        self._last_results: dict[str, Result] = {}  # so that undoing a refused edit needs no new fit
        self._jobs: dict[str, tuple[Run, Job[Result]]] = {}

    @property
    def is_busy(self) -> bool:
        return bool(self._jobs)

    def job(self, run_id: str) -> Job[Result] | None:
        return self._jobs[run_id][1] if run_id in self._jobs else None

    def outcome(self, run_id: str) -> Outcome | None:
        """While its job runs, this is the outcome of the run as it was before."""
        return self._outcomes[run_id][1] if run_id in self._outcomes else None

    def follow(self, run_ids: Collection[str]) -> None:
        """Let go of all other runs."""
        for run_id in {*run_ids, *self._jobs}:
            self.update(run_id)
        in_use = {*run_ids, *self._jobs}
        self._outcomes = {run_id: known for run_id, known in self._outcomes.items() if run_id in in_use}
        self._last_results = {run_id: known for run_id, known in self._last_results.items() if run_id in in_use}
        self._store.hold_only(in_use)

    def update(self, run_id: str) -> None:
        run = self._store.run(run_id)
        if run is None or not run.finished:
            self._jobs.pop(run_id, None)
            self._outcomes.pop(run_id, None)
            return
        if run_id in self._jobs and self._jobs[run_id][0].has_the_motion_of(run):
            return  # what else has changed is quick to add once the fit is done
        self._jobs.pop(run_id, None)
        analysed, outcome = self._outcomes.get(run_id, (None, None))
        if outcome and analysed == run:
            if self._store.entries[run_id].findings is None:
                self._note_findings(run_id, outcome)
            return
        earlier = self._last_results.get(run_id)
        self._do_a_slice(run_id, run, Job(experiment_of(run.kind).analyse(run, earlier)))

    def work(self, first_id: str) -> None:
        if run_id := first_id if first_id in self._jobs else next(iter(self._jobs), ""):
            self._do_a_slice(run_id, *self._jobs.pop(run_id))
            self.update(run_id)

    def _do_a_slice(self, run_id: str, run: Run, job: Job[Result]) -> None:
        try:
            job.do_a_slice()
        except Exception:
            self._outcomes[run_id] = run, Refusal("fault")  # or the same fault would come at every event
            raise
        if job.running:
            self._jobs[run_id] = run, job
        elif outcome := job.result or job.refusal:
            self._outcomes[run_id] = run, outcome
            if job.result:
                self._last_results[run_id] = job.result
            if run == self._store.run(run_id):
                self._note_findings(run_id, outcome)

    def _note_findings(self, run_id: str, outcome: Outcome) -> None:
        self._store.note_findings(run_id, outcome.findings if isinstance(outcome, Result) else Findings())
