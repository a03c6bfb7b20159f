"""A finished statement's constraints, each with when its flag turned."""

from polarqa.results import ConstraintOutcome
from polarqa.rewriting.tidying import in_users_words
from polarqa.rewriting.words import plain
from polarqa.rewriting.writer import Written


def explained(written: Written, dropped: int) -> list[ConstraintOutcome]:
    """`dropped` is how many characters the user's statement lacks at its start."""
    flags, progress, source = written.flags, written.progress, written.draft.source

    def offset(steps: int | None) -> int | None:
        if steps is None:
            return None
        text = "".join(flags.vocabulary.spellings[token] for token in written.tokens[:steps])
        return max(min(len(source.stand_ins.restored(in_users_words(text, source))), len(written.text)) - dropped, 0)

    outcomes = [
        ConstraintOutcome(source.quote(item.words), item.kind, at is not None, offset(at), round(float(closest), 2))
        for item, at, closest in zip(flags.constraints, progress.met_at, progress.closest, strict=True)
        if not (source.request.is_unnamed and item.kind == "subject")
    ]
    written_words = set(map(plain, written.draft.words))
    for word in dict.fromkeys(source.words[place] for place in flags.first_person):
        outcomes.append(
            ConstraintOutcome(word, "style", plain(word) not in written_words, offset(progress.second_person_at), None)
        )
    return outcomes
