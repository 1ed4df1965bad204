"""Opens a picture that a rules file names, if it is one that the file may read."""

from __future__ import annotations

import os.path
import re
from pathlib import Path
from typing import NamedTuple

from rulespec.language.files import Source
from rulespec.language.model import CheckedRules, Picture
from rulespec.language.report import Problem
from rulespec.language.sheets.opening import path_within

LARGEST_PICTURE = 5_000_000
# None of these can hold a script or name another file, as SVG can.
_SIGNATURES = {"png": rb"\x89PNG\r\n\x1a\n", "jpeg": rb"\xff\xd8\xff", "gif": rb"GIF8[79]a", "webp": rb"RIFF....WEBP"}
_LONGEST_SIGNATURE = 12


class Image(NamedTuple):
    media_type: str
    data: bytes


def pictures_in(rules: CheckedRules) -> list[Picture]:
    """Each once."""
    named = (one for look in rules.looks.values() for one in (look.picture, *look.pictures) if one)
    return list({(one.file, one.path): one for one in named}.values())


def picture_path(picture: Picture, source: Source) -> Path:
    """The source must be one that was read from disk."""
    assert source.is_on_disk
    files = list(source.texts)
    real = path_within(files[picture.file], picture.path) if picture.file < len(files) else None
    if real is None:
        raise _unusable(picture, "it is outside the folder of the rules file")
    if not os.path.isfile(real):
        raise _unusable(picture, "there is no such file")
    return real


def read_picture(picture: Picture, source: Source, most: int = LARGEST_PICTURE) -> Image:
    try:
        with picture_path(picture, source).open("rb") as stream:
            if os.fstat(stream.fileno()).st_size > LARGEST_PICTURE:
                raise _unusable(picture, f"it is larger than {LARGEST_PICTURE // 1_000_000} MB")
            data = stream.read(most)
    except OSError as error:
        raise _unusable(picture, f"it cannot be read ({error.strerror})") from None
    for name, signature in _SIGNATURES.items():
        if re.match(signature, data, re.DOTALL):
            return Image(f"image/{name}", data)
    raise _unusable(picture, "it is not a PNG, JPEG, GIF or WebP picture")


def check_picture(picture: Picture, source: Source) -> None:
    read_picture(picture, source, _LONGEST_SIGNATURE)


def _unusable(picture: Picture, why: str) -> Problem:
    return Problem("picture", picture.at, name=picture.path, why=why)
