"""Times how long `rulespec check --static` takes, as a whole process, to refuse a file past each limit."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]
sys.path[:0] = [str(ROOT), str(ROOT / "tests" / "reading")]

from oversized import OVERSIZED  # noqa: E402

with tempfile.TemporaryDirectory() as folder:
    path = Path(folder) / "game.yaml"
    for name, (_, text) in OVERSIZED.items():
        path.write_text(text, encoding="utf-8")
        began = time.perf_counter()
        done = subprocess.run(
            [sys.executable, "-m", "rulespec", "check", "--static", path], cwd=ROOT, capture_output=True
        )
        print(f"{name:24} {time.perf_counter() - began:5.2f} s, exit status {done.returncode}")
