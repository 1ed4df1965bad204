"""Plants each hole of tests/verify/planted_holes.yaml, and runs `rulespec check` on it as a user would.

python benchmarks/holes.py [OPTIONS FOR CHECK]
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path[:0] = [str(Path(__file__).parents[1]), str(Path(__file__).parents[1] / "tests" / "verify")]

from planting import HOLES, plant  # noqa: E402


def main():
    found = 0
    print("| Game | Hole | Steps | Shortest | Seconds |\n|---|---|--:|---|--:|")
    for name, hole in HOLES.items():
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, "-m", "rulespec", "check", str(plant(hole, folder)), "--json", *sys.argv[1:]]
            began = time.perf_counter()
            result = json.loads(subprocess.run(command, capture_output=True, text=True).stdout)
            seconds = time.perf_counter() - began
        broken = [one for one in result["verdicts"] if (one["property"], one["verdict"]) == (hole["breaks"], "broken")]
        found += bool(broken)
        best = min(broken, key=lambda verdict: len(verdict["trace"]), default=None)
        way = f"{len(best['trace'])} | {'yes' if best['shortest'] else ''}" if best else "not found | "
        print(f"| {hole['game']} | {name} | {way} | {seconds:.1f} |", flush=True)
    print(f"\nFound {found} of {len(HOLES)}.")
    return found < len(HOLES)


if __name__ == "__main__":
    sys.exit(main())
