from .completion import completions as completions
from .index.annotation_layer import ANNOTATION_FIELDS as ANNOTATION_FIELDS
from .index.layout import STRUCTURE as STRUCTURE
from .indri.tree import QueryError as QueryError
from .model import (
    DIVIDERS as DIVIDERS,
    Feedback as Feedback,
    Hit as Hit,
    Options as Options,
    ScorePart as ScorePart,
    SearchRequest as SearchRequest,
    Snippet as Snippet,
    read_weights as read_weights,
)
from .results.results import Results as Results
from .results.trec_files import (
    RUN_LIMIT as RUN_LIMIT,
    Experiment as Experiment,
    hits_as_json as hits_as_json,
    read_experiment as read_experiment,
    read_parameters as read_parameters,
    read_topics as read_topics,
    trec_run as trec_run,
)
from .searcher import Searcher as Searcher
