from .findings import LONGEST_HEADING as LONGEST_HEADING, Findings as Findings
from .model import Citation as Citation, Finding as Finding
