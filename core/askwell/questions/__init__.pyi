from .analysis import (
    FORMS as FORMS,
    Analysis as Analysis,
    Clue as Clue,
    Correction as Correction,
    Relation as Relation,
    Token as Token,
    Turn as Turn,
)
from .answer_type.confusions import Breakdown as Breakdown
from .answer_type.scheme import TYPES as TYPES, AnswerType as AnswerType, plain_name as plain_name
from .followups.rewriting import (
    DEFAULT_STRATEGY as DEFAULT_STRATEGY,
    STRATEGIES as STRATEGIES,
    readings as readings,
    resolve as resolve,
    topic as topic,
)
from .ground_constants import DecisionTree as DecisionTree
from .syntax.parsing import places_of as places_of, span_of as span_of
