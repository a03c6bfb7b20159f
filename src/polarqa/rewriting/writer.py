"""From a request whose side is known to a checked statement: constrain, decode, check, and decode again."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from polarqa.judging.inputs import reply_passage
from polarqa.judging.judge import Judge
from polarqa.labels import NO, OPENINGS, YES, Extractor, Side
from polarqa.rewriting.analysis import Analysis, analyse
from polarqa.rewriting.checks import Draft, faults, plainly_takes_its_side
from polarqa.rewriting.constraints import Constraint, Parsed, algorithm_1, clauses_worth_keeping, demanded
from polarqa.rewriting.decoding import Decoder, Hypothesis, Prompt
from polarqa.rewriting.flags import MentionFlags, Progress, Thresholds
from polarqa.rewriting.request import Request
from polarqa.rewriting.source import Source
from polarqa.rewriting.tidying import tidied
from polarqa.rewriting.vocabulary import Vocabulary
from polarqa.runtime.loading import load
from polarqa.runtime.model import Model

_MORE_BEAMS_ON_RETRY = 3
_BATCH_TOKENS = 2400
_MAX_BATCH_ROWS = 24
# While one thread waits for the engine, the other works on flags and checks.
_THREADS = 2


@dataclass(frozen=True)
class Written:
    draft: Draft
    flags: MentionFlags
    tokens: tuple[int, ...]
    progress: Progress
    problems: list[str]

    @property
    def text(self) -> str:
        return self.draft.source.stand_ins.restored(self.draft.text)


@dataclass(frozen=True)
class Task:
    analysis: Analysis
    side: Side
    prompt: Prompt
    required: list[Constraint]
    """What the checks hold it to, whichever constraints steer it."""


class Writer:
    """Safe between threads."""

    def __init__(self, model: Model, judge: Judge, device: str = "cpu") -> None:
        loaded = load(model, "rewriter", device)
        self.vocabulary = Vocabulary(loaded.tokenizer, loaded.word_vectors())
        self.encoder, self.decoder = (
            loaded.engines["encoder"],
            Decoder(loaded.engines["memory"], loaded.engines["decoder"]),
        )
        self.thresholds, self._judge = Thresholds(**model.settings["rewriter"]["thresholds"]), judge
        self._threads = ThreadPoolExecutor(_THREADS, "polarqa-writer")

    def source(self, request: Request) -> Source:
        return Source(request, self.vocabulary)

    def analyse(self, sources: Sequence[Source]) -> list[Analysis]:
        return list(self._threads.map(partial(analyse, self.encoder), sources))

    def write(
        self, sided: Sequence[tuple[Analysis, Side]], extractor: Extractor = "clauses", beams: int = 1
    ) -> list[Written]:
        tasks = [self.task(analysis, side, extractor) for analysis, side in sided]
        written = self.attempt(tasks, beams)
        failed = [row for row, attempt in enumerate(written) if attempt.problems]
        for row, retry in zip(
            failed, self.attempt([tasks[row] for row in failed], beams + _MORE_BEAMS_ON_RETRY), strict=True
        ):
            written[row] = min(written[row], retry, key=lambda attempt: len(attempt.problems))
        return written

    def task(self, analysis: Analysis, side: Side, extractor: Extractor) -> Task:
        parsed = Parsed(analysis.source, analysis.trees, analysis.kept, side == "no")
        demands, clauses = demanded(analysis.source), clauses_worth_keeping(parsed)
        constraints = (clauses if extractor == "clauses" else algorithm_1(parsed)) + demands
        flags = MentionFlags(analysis.source, constraints, self.vocabulary, self.thresholds)
        return Task(
            analysis, side, Prompt(analysis.states, flags, self.vocabulary.tokens(OPENINGS[side])), clauses + demands
        )

    def attempt(self, tasks: list[Task], beams: int) -> list[Written]:
        def decoded_batch(rows: list[int]) -> list[tuple[int, Written]]:
            decoded = self.decoder.decode([tasks[row].prompt for row in rows], beams)
            return [(row, self._soundest(tasks[row], found)) for row, found in zip(rows, decoded, strict=True)]

        batches = _batches([len(task.prompt.states) for task in tasks], beams)
        by_row = dict(pair for batch in self._threads.map(decoded_batch, batches) for pair in batch)
        return [by_row[row] for row in range(len(tasks))]

    def _soundest(self, task: Task, hypotheses: list[Hypothesis]) -> Written:
        """The likeliest that passes every check, or else the one that fails fewest."""
        checked = []
        for hypothesis in hypotheses:
            text = tidied(hypothesis.progress.text, task.analysis.source)
            draft = Draft(task.analysis, task.side, text, hypothesis.is_finished, task.required)
            problems = faults(draft) or self.side_faults(draft)
            checked.append(Written(draft, task.prompt.flags, hypothesis.tokens, hypothesis.progress, problems))
            if not problems:
                break
        return min(checked, key=lambda written: len(written.problems))

    def side_faults(self, draft: Draft) -> list[str]:
        """Where counting negations cannot settle it, the judge reads the statement as a reply to the question."""
        if plainly_takes_its_side(draft):
            return []
        request = draft.source.request
        (judgement,) = self._judge.judge(
            [reply_passage(request.question, draft.source.stand_ins.restored(draft.body), request.context)]
        )
        agrees = judgement.polarity.argmax() == (YES if draft.side == "yes" else NO)
        return [] if agrees else [f'The statement opens with "{draft.side}", but does not go on to say so.']


def _batches(lengths: list[int], beams: int) -> Iterator[list[int]]:
    """Rows of like length together, which need little padding."""
    batch: list[int] = []
    for row in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and ((len(batch) + 1) * beams * lengths[row] > _BATCH_TOKENS or len(batch) == _MAX_BATCH_ROWS):
            yield batch
            batch = []
        batch.append(row)
    if batch:
        yield batch
