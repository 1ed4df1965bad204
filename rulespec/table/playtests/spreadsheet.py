"""Writes a CSV row for each person in each match, with their notes and answers."""

from __future__ import annotations

import csv
from collections.abc import Iterator
from typing import TextIO

from rulespec.playtest.figures import Json
from rulespec.playtest.running.csv_rows import UTF_8_MARK, as_text

_HEADINGS = ["version", "file", "when", "minutes", "turns", "ending", "seat", "name", "result", "notes"]


def write_rows(report: Json, file: TextIO) -> None:
    questions = list(dict.fromkeys(one["question"] for version in report["versions"] for one in version["questions"]))
    rows = [[*_HEADINGS, *questions], *(row for version in report["versions"] for row in _rows(version, questions))]
    file.write(UTF_8_MARK)
    cells = ([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(file, lineterminator="\n").writerows(cells)


def _rows(version: Json, questions: list[str]) -> Iterator[list[object]]:
    answers = {
        (answer["file"], answer["seat"], question["question"]): answer["text"]
        for question in version["questions"]
        for answer in question["answers"]
    }
    for match in version["matches"]:
        for number, seat in enumerate(version["seats"]):
            notes = [note["text"] for note in version["notes"] if (note["file"], note["seat"]) == (match["file"], seat)]
            if match["is_person"][number] or notes:
                yield [
                    version["version"],
                    *(match[key] for key in ("file", "when", "minutes", "turns", "ending")),
                    seat,
                    match["names"][number],
                    match["result"] and match["result"][number],
                    " | ".join(notes),
                    *(answers.get((match["file"], seat, question)) for question in questions),
                ]
