"""Tables on a page: `lattice` and `stream` find where they are, and `grid` cuts each into cells."""
