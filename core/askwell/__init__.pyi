from .answers.model import Answer as Answer, Answers as Answers, Evidence as Evidence, Verdict as Verdict
from .answers.sheets.model import Column as Column, Sheet as Sheet
from .documents.model import Document as Document
from .errors import AskwellError as AskwellError, ModelUnavailable as ModelUnavailable, ProjectDamaged as ProjectDamaged
from .findings.model import Finding as Finding
from .project import Project as Project
from .questions.analysis import Analysis as Analysis, Correction as Correction, Turn as Turn
from .search.model import Feedback as Feedback, Hit as Hit
from .search.results.results import Results as Results
from .spans import Span as Span
