"""A file past a limit is refused, and says which limit. benchmarks/refusals.py times the same files."""

import pytest
from oversized import OVERSIZED
from reading_samples import GAME, reported, saved

from rulespec.cli.main import run


@pytest.mark.parametrize("name", OVERSIZED)
def test_a_file_past_a_limit_is_refused(tmp_path, capsys, name):
    limit, text = OVERSIZED[name]
    assert run(["check", "--static", str(saved(tmp_path, text))]) == 2
    assert limit in "".join(capsys.readouterr())


def test_a_chain_of_files_has_a_limit(tmp_path):
    saved(tmp_path, GAME, "0.yaml")
    paths = [saved(tmp_path, f"extends: {number}.yaml", f"{number + 1}.yaml") for number in range(10)]
    assert reported(paths[-2]) == []
    assert [found.code for found in reported(paths[-1])] == ["past-limit"]


def test_aliases_within_aliases_are_never_expanded(tmp_path):
    aliases = "".join(f"  k{n}: &k{n} [*k{n - 1}, *k{n - 1}]\n" for n in range(1, 31))
    assert {found.code for found in reported(saved(tmp_path, f"{GAME}kinds:\n  k0: &k0 [a]\n{aliases}"))} == {"alias"}


def test_a_flood_of_errors_is_cut_short(tmp_path):
    assert len(reported(saved(tmp_path, GAME + "".join(f"key{n}: 1\n" for n in range(5000))))) == 100
