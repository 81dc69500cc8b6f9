from .backups import Backup as Backup
from .check import Fault as Fault
from .erasure import Remnants as Remnants
