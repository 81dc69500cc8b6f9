"""List the words that questions are tidied by: commonest first, each in its usual case.

python -m training.questions_vocabulary --data DATA
"""

import re
from collections import Counter
from pathlib import Path

import numpy as np

from askwell.language.wordnet import wordnet
from askwell.learning.npz import pack
from askwell.questions.syntax.normalization import VOCABULARY
from training.questions_data import data_parser, records

FEWEST_USES = 3
_IN_MID_SENTENCE = re.compile(r"(?<=[\w,] )[A-Za-z]+\b|(?<=\()[A-Z]+(?=\))")


def usual_case(word: str, written: str, share: float) -> str:
    """A word that is also a common noun, as "church" is, must nearly always have a capital to be given one."""
    common = any(not wordnet().is_instance(sense) for sense in wordnet().senses(word)[:1])
    return written if share > (0.95 if common else 0.7) else word


def build(data: Path) -> None:
    text = "\n".join(article["text"] for article in records(data / "qa/wiki-train.jsonl.gz"))
    forms = Counter(_IN_MID_SENTENCE.findall(text))
    uses, commonest = Counter[str](), dict[str, str]()
    for form, count in forms.most_common():
        uses[form.lower()] += count
        commonest.setdefault(form.lower(), form)
    words = [
        usual_case(word, commonest[word], 1 - forms[word] / count)
        for word, count in uses.most_common()
        if count >= FEWEST_USES
    ]
    VOCABULARY.write_bytes(pack({"words": np.frombuffer(" ".join(words).encode(), np.uint8)}))


if __name__ == "__main__":
    build(data_parser(__doc__).parse_args().data)
