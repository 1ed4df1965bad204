import textwrap

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# Hypothesis also draws the numbers and texts of whichever of our modules are loaded, whatever its seed.
providers._get_local_constants = lambda: providers._local_constants


@pytest.fixture
def rules_file(tmp_path):
    """Writes a rules file from indented text, and gives its path."""

    def write(text, name="game.yaml"):
        path = tmp_path / name
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write


@pytest.fixture(autouse=True)
def time_to_read_every_variant(monkeypatch):
    """`check` gives up reading after some processor time, and no result may depend on how fast the machine is."""
    monkeypatch.setattr("rulespec.verify.deadline._LEAST_WORK_SECONDS", 600)


@pytest.fixture(autouse=True, scope="session")
def brief_training(tmp_path_factory):
    """Bots learn for a moment, and what they keep stays out of the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RULESPEC_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("RULESPEC_TRAINING", "0.005")
        yield
