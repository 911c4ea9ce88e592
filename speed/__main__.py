"""Time serbench beside plain library calls, and print Markdown. Run it from the checkout, on an idle machine."""

import argparse
import tempfile
from pathlib import Path

from speed.cases import HEADINGS, Bench, command_cases, component_cases
from speed.runs import run_cases
from speed.studies import STUDIES

KINDS = {"features": "feature set", "augmenters": "augmenter", "classifiers": "classifier"}
OTHER_CASES = {"commands": command_cases, "runs": run_cases}
PARTS = [*OTHER_CASES, *KINDS, *STUDIES]


def main() -> None:
    parser = argparse.ArgumentParser("python -m speed", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; by default, all")
    parser.add_argument("--only", metavar="NAME", help="just this command or component")
    parser.add_argument(
        "--data", type=Path, default=Path("data"), help="a folder with emodb, cremad and ravdess, for grid"
    )
    arguments = parser.parse_args()
    if strangers := set(arguments.parts) - set(PARTS):
        parser.error(f"unknown part: {', '.join(strangers)}")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        for part in arguments.parts or PARTS:
            if part in STUDIES:
                print(f"\n{part}: {STUDIES[part](bench, arguments.data.absolute())}", flush=True)
                continue
            print(f"\n| {' | '.join([part, *HEADINGS[1:]])} |\n|---|{'--:|' * (len(HEADINGS) - 1)}")
            for case in component_cases(bench, KINDS[part]) if part in KINDS else OTHER_CASES[part](bench):
                if arguments.only in (None, case.name):
                    print(f"| {' | '.join(bench.row(case))} |", flush=True)


main()
