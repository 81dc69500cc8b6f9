"""The trained versions of the models that a project keeps, and which of them is in use."""

from dataclasses import astuple, dataclass, fields, replace

from sqlite_utils import Database

from askwell.errors import AskwellError
from askwell.labels.training.weights import VersionWeights
from askwell.store.database import Store
from askwell.wording import counted

RECENT = 10
GROWTH = 1.15
"""Every label makes a version, so old ones are thinned to one for each such growth in the number of labels."""


@dataclass(frozen=True)
class Version:
    """Version 0 is the shipped models. The accuracies are on the `checked` set-aside labels there were at the time."""

    id: int = 0
    at: str = ""
    labels: int = 0
    verdicts: int = 0
    frozen: int = 0
    """The size of the frozen test set."""
    checked: int = 0
    type_accuracy: float | None = None
    span_accuracy: float | None = None
    note: str = ""
    pinned: bool = False
    """Never thinned out, because someone chose it."""
    base: int = 0
    """The version that it was trained on top of: 0, or one from another project, which is its own base."""

    def __str__(self) -> str:
        scores = {"types": self.type_accuracy, "spans": self.span_accuracy}
        right = " and ".join(f"{score:.0%} of {name}" for name, score in scores.items() if score is not None)
        parts = [
            f"Version {self.id}: {counted(self.labels, 'label')}",
            counted(self.verdicts, "judged answer") * bool(self.verdicts),
            f"{right} right on {self.checked:,} set aside" * bool(right),
            self.note,
        ]
        return ", ".join(filter(None, parts))


_COLUMNS = ", ".join(field.name for field in fields(Version))


class Versions:
    def __init__(self, store: Store) -> None:
        self.store = store

    def all(self) -> list[Version]:
        """Oldest first."""
        rows = self.store.rows(f"SELECT {_COLUMNS} FROM model_versions ORDER BY id")
        return [Version(note="shipped with Askwell"), *(Version(*row) for row in rows)]

    def get(self, id: int) -> Version:
        for version in self.all():
            if version.id == id:
                return version
        raise AskwellError(f"There is no version {id}. `askwell labels versions` lists them.")

    @property
    def in_use(self) -> int:
        return self.store.setting("model_version", 0)

    @property
    def base(self) -> int:
        """The version that the next training builds on."""
        found = self.store.rows("SELECT base FROM model_versions WHERE id = ?", [self.in_use])
        return found[0][0] if found else 0

    def weights(self, id: int) -> VersionWeights:
        found = self.store.rows("SELECT weights FROM model_versions WHERE id = ?", [id])
        return VersionWeights.unpacked(found[0][0]) if found else VersionWeights()

    def add(self, version: Version, weights: VersionWeights, *, use: bool) -> Version:
        values = [*astuple(version)[1:], weights.packed()]
        with self.store.transaction() as db:
            id = db.execute(f"INSERT INTO model_versions VALUES (NULL{', ?' * len(values)})", values).lastrowid or 0
            if use:
                self.use(id)
            self._thin(db)
        return replace(version, id=id)

    def add_base(self, version: Version, weights: VersionWeights) -> Version:
        """Put in use a version that later ones build on."""
        with self.store.transaction(durable=True) as db:
            id = self.add(replace(version, pinned=True), weights, use=True).id
            db.execute("UPDATE model_versions SET base = id WHERE id = ?", [id])
        return self.get(id)

    def use(self, id: int) -> None:
        if id != self.in_use:
            self.store.set_setting("model_version", id)

    def restore(self, id: int) -> None:
        """Put any version back in use, until new labels train a newer one."""
        with self.store.transaction(durable=True) as db:
            db.execute("UPDATE model_versions SET pinned = 1 WHERE id = ?", [self.get(id).id])
            self.use(id)

    def _thin(self, db: Database) -> None:
        kept, in_use = 0, self.in_use
        for version in self.all()[1:-RECENT]:
            size = version.labels + version.verdicts
            if version.pinned or version.id == in_use or not kept / GROWTH <= size <= kept * GROWTH:
                kept = size
            else:
                db.execute("DELETE FROM model_versions WHERE id = ?", [version.id])
