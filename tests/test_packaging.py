"""Nothing is installed under a name that another project, or a user's own file, could have."""

import subprocess
import sys
import tomllib
from pathlib import Path


def test_every_installed_package_is_named_after_the_project():
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    installed = [*(Path(package).name for package in wheel["packages"]), *wheel["force-include"].values()]
    assert [name for name in installed if not name.startswith("rulespec")] == []


def test_a_users_own_interpreter_py_does_no_harm(tmp_path):
    (tmp_path / "interpreter.py").write_text("raise SystemExit('mine')", encoding="utf-8")
    program = "import rulespec; print(len(rulespec.load('tic_tac_toe').start().choices()))"
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "9\n", done.stderr
