from .active.queue import MODES as MODES, MOST_CANDIDATES as MOST_CANDIDATES, Task as Task, unread as unread
from .evaluation.evaluation import ALL as ALL, GROUPINGS as GROUPINGS, ScoreTable as ScoreTable
from .evaluation.measures import MEASURES as MEASURES, figure as figure
from .exchange.format_detection import READABLE as READABLE, NoQuestionColumn as NoQuestionColumn
from .exchange.format_writers import FORMATS as FORMATS
from .exchange.importing import ImportReport as ImportReport
from .exchange.model_sharing import (
    export_models as export_models,
    export_scheme as export_scheme,
    import_models as import_models,
    import_scheme as import_scheme,
)
from .exchange.record import Record as Record, to_json as to_json
from .labels import Asked as Asked
from .model import (
    NOTHING as NOTHING,
    STATES as STATES,
    Label as Label,
    State as State,
    find_words as find_words,
    over as over,
    suggestion as suggestion,
)
from .scheme import Scheme as Scheme, SchemeType as SchemeType
from .storage.table import (
    EVERYTHING as EVERYTHING,
    UNLABELLED as UNLABELLED,
    LabelFilter as LabelFilter,
    LabelRow as LabelRow,
    LabelTable as LabelTable,
)
from .team import Agreement as Agreement, Difference as Difference
from .training.models import ENOUGH_TO_TELL as ENOUGH_TO_TELL, Point as Point
from .training.versions import Version as Version
