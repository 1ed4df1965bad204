"""Random streams. The game and each seat have their own, so a bot's thinking never disturbs the dice."""

from hashlib import blake2b

WORD = (1 << 64) - 1
# The constants of the wyrand generator, and the golden ratio, which spaces out game numbers and hashes.
STRIDE = 0xA0761D6478BD642F
SCRAMBLE = 0xE7037ED1A0B428DB
GOLDEN = 0x9E3779B97F4A7C15


def key(seed: int, actor: int) -> int:
    """What a seed means for one seat, or for chance."""
    return int.from_bytes(blake2b(f"{seed} {actor}".encode(), digest_size=8).digest(), "little")


def _mixed(word: int) -> int:
    product = word * (word ^ SCRAMBLE)
    return (product >> 64) ^ (product & WORD)


class Stream:
    """`native/runtime.py` draws the same numbers."""

    def __init__(self, seed: int, game: int, actor: int) -> None:
        self.word = _mixed((key(seed, actor) + game * GOLDEN) & WORD)

    def below(self, bound: int) -> int:
        """A number from 0 up to the bound, exactly uniform."""
        while True:
            self.word = (self.word + STRIDE) & WORD
            scaled = _mixed(self.word) * bound
            if scaled & WORD >= (WORD + 1) % bound:
                return scaled >> 64
