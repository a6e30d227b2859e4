"""Running cases through LangSmith's `evaluate`, on this machine alone unless an upload was asked for."""

import io
import json
import logging
import uuid
import warnings
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from typing import Any

from langsmith import Client, evaluate, tracing_context
from langsmith.schemas import Example
from langsmith.utils import LangSmithError

from evals.suite import Case, Output, Scores, Share, Target
from tools.errors import EnglishError, LegajoError
from tools.text.digest import digest

# LangSmith logs a traceback for every crash. Crashes are reported with the failed cases instead.
logging.getLogger("langsmith.evaluation._runner").setLevel(logging.CRITICAL)


@dataclass
class CaseOutcome:
    case: Case
    output: Output | None = None
    error: str | None = None
    scores: Scores | None = None


class OfflineClient(Client):
    """Told not to upload, `evaluate` still sends the runs nested in a target. This client drops them."""

    def __init__(self) -> None:
        super().__init__(api_key="unused", auto_batch_tracing=False, info={})

    def create_run(self, *arguments: Any, **options: Any) -> None:
        pass

    def update_run(self, *arguments: Any, **options: Any) -> None:
        pass


class Experiments:
    """One dataset, and an experiment on it for each system."""

    def __init__(self, suite: str, cases: Sequence[Case], upload: bool) -> None:
        self.suite = suite
        self.cases = cases
        self.upload = upload
        self.links: dict[str, str] = {}
        self.client = Client() if upload else OfflineClient()
        self.examples = self._upload_dataset() if upload else self._examples(uuid.uuid4())

    def run(
        self, system: str, target: Target, score: Callable[[Case, Output | None], Scores]
    ) -> list[CaseOutcome]:
        outcomes = [CaseOutcome(case) for case in self.cases]

        def answer(inputs: dict[str, Any], metadata: dict[str, Any]) -> Output:
            outcome: CaseOutcome = outcomes[metadata["position"]]
            try:
                # Building nested traces that nobody will read would cost more than most cases do.
                with tracing_context(enabled=self.upload):
                    outcome.output = target(outcome.case.inputs)
            except Exception as error:
                outcome.error = f"{type(error).__name__}: {error}"
                raise
            return outcome.output

        def grade(example: Example) -> dict[str, Any]:
            outcome = outcomes[(example.metadata or {})["position"]]
            outcome.scores = score(outcome.case, outcome.output)
            return {"results": _feedback(outcome.scores)}

        with redirect_stdout(io.StringIO()), warnings.catch_warnings():
            warnings.filterwarnings("ignore", message="'upload_runs' parameter is in beta")
            results = evaluate(
                answer,
                data=self.examples,
                evaluators=[grade],
                experiment_prefix=f"{self.suite}-{system}",
                client=self.client,
                upload_runs=self.upload,
                disable_evaluator_tracing=True,
            )
        if len(list(results)) != len(outcomes):
            raise EnglishError(f"LangSmith did not run every case of {self.suite}. Run it again.")
        if self.upload:
            self.client.flush()
            self.links[system] = results.url or results.experiment_name
        for outcome in outcomes:
            # `evaluate` swallows a scorer's own failure, which must not pass for a case with no metrics.
            if outcome.scores is None:
                outcome.scores = score(outcome.case, outcome.output)
        return outcomes

    def _examples(self, dataset: uuid.UUID) -> list[Example]:
        return [
            Example(
                id=uuid.uuid5(dataset, str(position)),
                dataset_id=dataset,
                inputs=case.inputs,
                outputs=case.expected,
                metadata={"case": case.id, "position": position},
            )
            for position, case in enumerate(self.cases)
        ]

    def _upload_dataset(self) -> list[Example]:
        """Upload the cases. The same cases make the same dataset, so that later runs can be compared."""
        if not self.client.api_key:
            raise EnglishError(
                "--upload needs a LangSmith key. Set LANGSMITH_API_KEY, or leave --upload out."
            )
        content = json.dumps([vars(case) for case in self.cases], sort_keys=True, default=str)
        name = f"legajo-{self.suite}-{digest(content)[:8]}"
        if self.client.has_dataset(dataset_name=name):
            dataset = self.client.read_dataset(dataset_name=name)
        else:
            dataset = self.client.create_dataset(name)
        examples = self._examples(dataset.id)
        there = {example.id for example in self.client.list_examples(dataset_id=dataset.id)}
        missing = [
            {"id": new.id, "inputs": new.inputs, "reference_outputs": new.outputs, "metadata": new.metadata}
            for new in examples
            if new.id not in there
        ]
        if missing:
            self.client.create_examples(dataset_id=dataset.id, examples=missing)
        return examples


def explain(error: LangSmithError) -> LegajoError:
    cause = str(error).splitlines()[0][:160]
    return EnglishError(
        f"The upload to LangSmith failed: {cause} Check LANGSMITH_API_KEY and LANGSMITH_ENDPOINT."
    )


def _feedback(scores: Scores) -> list[dict[str, Any]]:
    shares = {name: Share.of(score) for name, score in scores.items()}
    return [{"key": name, "score": round(part / whole, 4)} for name, (part, whole) in shares.items() if whole]
