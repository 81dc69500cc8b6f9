"""spaCy's English pipeline."""

from typing import TYPE_CHECKING

from askwell.language.models.downloads import loading
from askwell.load_once import once

if TYPE_CHECKING:
    from spacy.language import Language


@once
def nlp() -> "Language":
    with loading("spacy") as folder:
        import spacy

        return spacy.load(folder, exclude=["senter"])


@once
def use_faster_products() -> None:
    """Half again as fast by NumPy's BLAS. Only for workers: elsewhere its threads would fight the readers'."""
    from thinc.api import NumpyOps

    operations = NumpyOps(use_blis=False)
    for name in ("tok2vec", "tagger", "parser", "ner"):
        for layer in nlp().get_pipe(name).model.walk():  # type: ignore[attr-defined]
            layer.ops = operations
