"""Walks over a dependency tree, be it a question's or a document's."""

from collections.abc import Iterator, Sequence

UNREACHED = 99


class Dependencies:
    """Tokens go by their places. A root is its own head."""

    def __init__(self, heads: Sequence[int], roles: Sequence[str]) -> None:
        self.heads, self.roles = heads, roles
        self._children: list[list[int]] = [[] for _ in heads]
        for token, head in enumerate(heads):
            if token != head:
                self._children[head].append(token)

    def __len__(self) -> int:
        return len(self.heads)

    def children(self, token: int, *roles: str) -> list[int]:
        found = self._children[token]
        return [child for child in found if self.roles[child] in roles] if roles else found

    def subtree(self, token: int, *roles: str) -> Iterator[int]:
        """A token and all below it, nearest first; with `roles`, along only those arcs."""
        reached = [token]
        for member in reached:
            yield member
            reached += self.children(member, *roles)

    def conjuncts(self, token: int) -> Iterator[int]:
        """A token and those listed after it: "A, B and C"."""
        return self.subtree(token, "conj")

    def upward(self, token: int) -> list[int]:
        """A token and all above it."""
        line = [token]
        while self.heads[line[-1]] != line[-1]:
            line.append(self.heads[line[-1]])
        return line

    def top(self, first: int, last: int) -> int:
        """The token that governs a run of tokens."""
        outward = (token for token in reversed(range(first, last)) if not first <= self.heads[token] < last)
        roots = (token for token in range(first, last) if self.heads[token] == token)
        return next(roots, next((token for token in outward if self.roles[token] != "punct"), last - 1))

    def distances(self, sources: Sequence[int]) -> list[int]:
        """How many arcs lie between each token and the nearest of some."""
        steps, queue = [UNREACHED] * len(self), list(sources)
        for token in sources:
            steps[token] = 0
        for token in queue:
            for neighbour in (self.heads[token], *self._children[token]):
                if steps[neighbour] == UNREACHED:
                    steps[neighbour] = steps[token] + 1
                    queue.append(neighbour)
        return steps
