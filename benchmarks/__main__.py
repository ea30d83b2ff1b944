"""`python -m benchmarks` runs every benchmark; `python -m benchmarks.NAME` runs one."""

import subprocess
import sys

for name in ("commands", "quality", "peer", "capstones", "service", "wordings"):
    print(f"\n## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
