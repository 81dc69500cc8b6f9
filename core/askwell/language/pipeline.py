"""spaCy's English pipeline."""

from typing import TYPE_CHECKING

from askwell.language.downloads import fetch
from askwell.once import once

if TYPE_CHECKING:
    from spacy.language import Language


@once
def nlp() -> "Language":
    folder = fetch("spacy")
    import spacy

    return spacy.load(folder, exclude=["senter"])
