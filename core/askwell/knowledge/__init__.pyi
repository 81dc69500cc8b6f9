from .knowledge import Knowledge as Knowledge
from .model import (
    Entity as Entity,
    EntitySummary as EntitySummary,
    Fact as Fact,
    GraphCounts as GraphCounts,
    Origin as Origin,
    Quotation as Quotation,
    fact_json as fact_json,
    path_in_words as path_in_words,
)
from .query.pattern_matching import is_pattern as is_pattern
