"""Files that ship with Askwell: icons, trained weights, the WordNet table and the sample collection."""

from pathlib import Path

FOLDER = Path(__file__).parent
