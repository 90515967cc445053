"""How often `bits_lost` finds a cost where there is none.

python examples/rearing/false_alarms.py [TRIES]

Each try withholds another random tenth of `demo`'s sentences from a trigram. Nothing sets them
apart from the others, so a sound 95% interval should exclude zero about once in twenty tries.
"""

import sys
from tempfile import TemporaryDirectory

import harness
from harness.testing import ToyRearing


def main() -> None:
    tries = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    rearings = [ToyRearing(salt=salt) for salt in range(tries)]
    with TemporaryDirectory() as folder:
        study = {"corpus": "demo:size=30000", "model": "ngram:snapshots=1", "metric": "loss"}
        results = harness.run(**study, rearing=rearings, out=folder, quiet=True).results
    for measure in ("bits_lost", "bits_lost_null"):
        found = results[results["measure"] == measure]
        alarms = ((found["low"] > 0) | (found["high"] < 0)).sum()
        print(f"{measure}: {alarms} of {len(found)} intervals exclude zero")


if __name__ == "__main__":
    main()
