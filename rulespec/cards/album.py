"""The pictures of one game, each read once."""

from __future__ import annotations

from base64 import b64encode
from contextlib import suppress
from hashlib import sha256

from rulespec.language.files import Source
from rulespec.language.model import Picture
from rulespec.language.pictures import Image, read_picture
from rulespec.language.report import Problem

MOST_BYTES = 200_000_000


class Album:
    """Rules that were not read from disk, such as those in a saved game, have no pictures."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._keys: dict[tuple[int, str], str] = {}
        self.images: dict[str, Image] = {}  # by a digest, which cannot be guessed and tells nothing

    def key(self, picture: Picture) -> str:
        """Empty if it cannot be had, of which `check` warns."""
        mention = picture.file, picture.path
        if mention not in self._keys:
            self._keys[mention] = ""
            if self._source.is_on_disk and sum(len(one.data) for one in self.images.values()) < MOST_BYTES:
                with suppress(Problem):
                    image = read_picture(picture, self._source)
                    self._keys[mention] = sha256(image.data).hexdigest()
                    self.images[self._keys[mention]] = image
        return self._keys[mention]

    def data_address(self, key: str) -> str:
        image = self.images[key]
        return f"data:{image.media_type};base64,{b64encode(image.data).decode()}"
