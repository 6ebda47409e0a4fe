"""How many characters to rewrite in a turn. Models differ a thousandfold in speed, so it is timed."""

TURN_SECONDS = 0.5
LEAST_CHARACTERS = 250  # a few sentences, or a slow model would lose all that it gains from batches
MOST_CHARACTERS = 4_000
_GROWTH = 4  # at most, since one turn's sentences may have been easy


class AdaptiveBatchSize:
    def __init__(self) -> None:
        self.characters = LEAST_CHARACTERS

    def update(self, characters: int, seconds: float) -> None:
        """Learn from a turn that rewrote so many characters."""
        if characters:
            fitting = int(characters * TURN_SECONDS / max(seconds, 1e-6))
            self.characters = max(LEAST_CHARACTERS, min(fitting, _GROWTH * self.characters, MOST_CHARACTERS))
