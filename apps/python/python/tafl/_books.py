"""Opening books."""

import json

from . import _native
from ._commands import Path, Result
from ._native import Game, Rules


class Book:
    """An opening book: a file, or a preset that has one built in. `command("book build", ...)` makes one.

    >>> book = Book("brandubh")
    >>> [entry.move for entry in book.moves(Game("brandubh"))][:1]
    ['d2-c2']
    """

    def __init__(self, name: Path) -> None:
        self._name = name
        self._book = _native.Book(name)

    @property
    def rules(self) -> Rules:
        """The rules that it is for."""
        return self._book.rules

    def moves(self, game: Game) -> list[Result]:
        """The moves of a game's position, best first, as `tafl book show` lists them; none if it is not in the book."""
        moves: list[Result] = json.loads(self._book.moves(game), object_hook=Result)
        return moves

    def __reduce__(self) -> tuple[type["Book"], tuple[Path]]:
        return Book, (self._name,)
