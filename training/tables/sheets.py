"""Invents spreadsheets of the kinds in `sheets.toml`, laid out in the ways that people lay them out."""

import tomllib
from dataclasses import dataclass, field
from datetime import date, timedelta
from pathlib import Path
from random import Random

from askwell.answers.tables.quantities import SPELLED

KINDS = tomllib.loads(Path(__file__).with_name("sheets.toml").read_text(encoding="utf-8"))["sheets"]
_FIRST = "Ana Ben Carla Dev Elif Femi Greta Hugo Ines Jon Kira Liam Mona Nils Omar Priya Rosa Sam Tariq Uma Wei Zoe"
_LAST = "Abbot Baptiste Chen Dunn Eze Farrow Gupta Holm Ivanov Jones Khan Lopez Moreau Novak Okafor Patel Reyes Smith"
_FIRMS = (
    "Acme Birchwood Corvid Dunmore Everly Foxglove Granite Halcyon Ironside Juno Kelvin Larch Marlin Northgate Opal"
)
_TRADES = "Ltd,Foods,Labs,& Sons,Group,Inc,Logistics,Media,,"
PLACES = {
    "city": "Leeds,Porto,Lyon,Austin,Denver,Malmo,Bristol,Osaka,Cork,New York,San Diego,Berlin,Glasgow,Perth",
    "country": "France,Spain,Germany,Japan,Brazil,Canada,Italy,Kenya,India,Norway,United States,Mexico",
}
_NOTES = "see email,checked twice,call back first,split with the other team,needs a receipt,sent a reminder,,,,"
_DATES = ("%Y-%m-%d", "%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d %B %Y", "%b %d, %Y", "%d-%b-%y")
MEASURES = ("money", "price", "count", "level", "percent", "duration", "weight", "minutes")
DATES = ("date", "birth", "year")
_SPELLING = {number: word for word, number in SPELLED.items()}


def several(text: str) -> list[str]:
    return [one.strip() for one in text.split(",")] if text else []


@dataclass
class Field:
    name: str
    kind: str
    spec: dict
    cells: list[str] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)
    """Values that it might have had, and does not."""
    dates: list[date] = field(default_factory=list)

    def list(self, key: str) -> "list[str]":
        return several(self.spec.get(key, ""))


@dataclass
class Sheet:
    title: str
    nouns: list[str]
    fields: list[Field]
    dropped: list[Field]
    """Columns that a sheet of its kind might have had."""
    rows: list[list[str]]
    is_turned: bool
    kind: dict


def invent(kind: dict, random: Random) -> Sheet:
    height = random.choice([4, 5, 6, 8, 10, 12, 16, 25, 40, 80, 150])
    for spec in kind["columns"]:
        height = min(height, len(several(spec["values"])) - 2) if spec.get("key") and "values" in spec else height
    fields = [_field(spec, height, random) for spec in kind["columns"]]
    optional = [one for one in fields[1:] if not one.spec.get("key")]
    dropped = random.sample(optional, min(random.choice([0, 1, 1, 2, 3]), len(fields) - 3))
    first, *rest = (one for one in fields if one not in dropped)
    fields = [first, *(random.sample(rest, len(rest)) if random.random() < 0.3 else rest)]
    for one in fields[1:]:
        if one.kind in ("email", "phone") or (not one.spec.get("key") and random.random() < 0.08):
            one.cells = [cell if random.random() > 0.2 else "" for cell in one.cells]
    rows = [[one.name for one in fields], *map(list, zip(*(one.cells for one in fields), strict=True))]
    title = random.choice(several(kind["titles"]))
    is_turned = height < 7 and first.kind == "person" and bool(first.spec.get("key")) and random.random() < 0.7
    if is_turned:
        rows = list(map(list, zip(*rows, strict=True)))
    elif random.random() < 0.3:
        rows.append([random.choice(["Total", "TOTAL", "Grand total"]), *map(_total, fields[1:])])
    if not is_turned and random.random() < 0.2:
        rows[:0] = [[title.title()], []]
    return Sheet(
        title if random.random() < 0.75 else "export", several(kind["nouns"]), fields, dropped, rows, is_turned, kind
    )


def _total(column: Field) -> str:
    if column.kind not in ("money", "count"):
        return ""
    return f"{sum(float(cell.strip('$£€').replace(',', '')) for cell in column.cells if cell):,.2f}".removesuffix(".00")


def _field(spec: dict, height: int, random: Random) -> Field:
    name = random.choice(several(spec["names"]))
    name = random.choices([name, name.lower().replace(" ", "_"), name.upper()], [12, 2, 1])[0]
    made = Field(name, spec.get("kind", "category"), spec)
    if made.kind in MEASURES:
        made.cells = _amounts(made, height, random)
    elif made.kind in DATES:
        start = date(*((1960, 1, 1) if made.kind == "birth" else (random.randint(2019, 2025), 1, 1)))
        days = random.choice([120, 360, 360, 1000]) if made.kind == "date" else 9000
        start -= timedelta(days * (made.kind == "year"))
        made.dates = [start + timedelta(random.randrange(days)) for _ in range(height)]
        made.dates = sorted(made.dates) if random.random() < 0.5 else made.dates
        form = "%Y" if made.kind == "year" else random.choice(_DATES if height > 7 else _DATES[4:] + _DATES[:2])
        made.cells = [one.strftime(form) for one in made.dates]
    else:
        pool = _pool(made, height, random)
        random.shuffle(pool := list(dict.fromkeys(pool))) if made.kind != "id" else None
        is_unique = spec.get("key") or made.kind in ("email", "phone", "code")
        size = (
            height
            if is_unique
            else len(pool)
            if made.kind in ("flag", "note")
            else random.randint(2, min(len(pool), 7))
        )
        made.cells = pool[:size] if is_unique else random.choices(pool[:size], range(size + 2, 2, -1), k=height)
        made.absent = [one for one in pool[: size + 9] if one not in made.cells]
    return made


def _pool(made: Field, height: int, random: Random) -> list[str]:
    firms = [f"{firm} {random.choice(_TRADES.split(','))}".strip() for firm in _FIRMS.split()]
    prefix, start = random.choice(["A-", "INV-", "SO", "#", "QX-", "", "T"]), random.randint(100, 9000)
    count = range(height + 9)
    if made.kind == "person":
        is_short = not made.spec.get("key") and random.random() < 0.3
        return [
            random.choice(_FIRST.split()) + f" {random.choice(_LAST.split())}" * (not is_short)
            for _ in range(9 * len(count))
        ]
    pools = {
        "id": [f"{prefix}{start + number}" for number in count],
        "company": firms
        if height < 13 or not made.spec.get("key")
        else [f"{one} {other}" for one in _LAST.split() for other in _FIRMS.split()],
        "file": [f"{random.choice(_FIRMS.split()).lower()}_{start + number}.pdf" for number in count],
        "flag": random.choice([["Yes", "No"], ["Y", "N"], ["TRUE", "FALSE"]]),
        "email": [f"{random.choice(_LAST.split()).lower()}{number}@example.org" for number in count],
        "phone": [f"01632 96{start + number:04}" for number in count],
        "code": [str(3000 + 7 * number) for number in count],
        "note": _NOTES.split(","),
    }
    return pools.get(made.kind) or several(made.spec.get("values") or PLACES[made.kind])


def _amounts(made: Field, height: int, random: Random) -> list[str]:
    low, high = made.spec.get("range", (1, 99))
    numbers = [low + (high - low) * random.random() ** 1.5 for _ in range(height)]
    if made.kind == "duration":
        months = random.choices([1, 3, 6, 9, 12, 18, 24, 30, 36, 48, 60, 84, 120], k=height)
        years = random.choice(["{0} years", "{1} ({0}) years", "{1} years"])
        return [
            f"{one} months" if one % 12 or one == 12 else years.format(one // 12, _SPELLING[one // 12])
            for one in months
        ]
    currency = random.choice(["$", "£", "€", "", ""])
    money = currency + random.choice(["{:,.2f}", "{:,.0f}", "{:.2f}"] if high < 20_000 else ["{:,.0f}", "{:.0f}"])
    forms = {"money": money, "price": money, "percent": "{:.0f}%", "minutes": "{:.0f} min"}
    forms["weight"] = "{:.1f}" if "kg" in made.name.lower() else "{:.1f} kg"
    return list(map(forms.get(made.kind, "{:.0f}").format, numbers))
