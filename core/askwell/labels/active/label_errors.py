"""Finding saved labels that are probably wrong."""

from askwell.labels.storage.rows import STANDING, lot
from askwell.labels.training.models import Models
from askwell.labels.training.retraining import MOST_LABELS
from askwell.progress import Progress

FOLDS = 4
TYPE_LEAD = 0.5
"""How much likelier than the labelled type another must be."""
SPAN_CERTAINTY = 0.9


def suspects(models: Models, progress: Progress) -> dict[str, str]:
    """The questions on which a model trained on the other labels firmly disagrees, firmest first, and why.

    A label that someone has confirmed or settled is not questioned again.
    """
    labelled, found = models.labels.labelled()[-MOST_LABELS:], []
    confirmed = {text for (text,) in models.store.rows(f"SELECT q.text FROM {STANDING} WHERE l.settles")}
    for fold in range(FOLDS):
        tested = [pair for pair in labelled if lot(pair[0]) % FOLDS == fold and pair[0] not in confirmed]
        if not tested:
            continue
        analyzer = models.trained_on([pair for pair in labelled if lot(pair[0]) % FOLDS != fold], progress)
        predictions = analyzer.predict(analyzer.pool([question for question, _ in tested], progress))
        for place, ((question, said), read) in enumerate(zip(tested, predictions.readings(), strict=True)):
            chances = dict(zip(predictions.types, predictions.type_probabilities[place].tolist(), strict=True))
            best, certainty = chances.get(read.answer_type or "", 0), predictions.informer_probabilities[place]
            if said.answer_type and (lead := best - chances.get(said.answer_type, 0)) > TYPE_LEAD:
                found.append((lead, question, f"Going by your other labels, this is {read.answer_type} ({best:.0%})."))
            elif said.informer not in (None, read.informer) and certainty > SPAN_CERTAINTY:
                words = predictions.informers[place].of(question)
                found.append(
                    (certainty / 2, question, f"Going by your other labels, the span is “{words}” ({certainty:.0%}).")
                )
    return {question: reason for _, question, reason in sorted(found, reverse=True)}
