"""python -m tests.fuzz [NAME...]"""

import resource
from pathlib import Path

import click

from sdkgen.cache import cache_root
from tests.fuzz.running import LONGEST_INPUTS, Fuzzer

ROUND_SECONDS = 150


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(LONGEST_INPUTS)))
@click.option("--minutes", default=10.0, show_default=True, help="CPU time for each fuzzer.")
@click.option(
    "--folder",
    type=click.Path(path_type=Path, resolve_path=True),
    default=cache_root() / "fuzz",
    help="Where corpora and findings are kept.",
)
def main(names: tuple[str, ...], minutes: float, folder: Path) -> None:
    """Runs the fuzzers one after the other, and stops at the first finding."""
    for name in names or LONGEST_INPUTS:
        fuzzer = Fuzzer(name, folder / name)
        start, rounds = cpu_seconds(), []
        while (left := 60 * minutes - (cpu_seconds() - start)) > 0:
            until = f"-max_total_time={min(left + 10, ROUND_SECONDS):.0f}"
            try:
                rounds.append(fuzzer.run(len(rounds) + 1, until))
            except AssertionError as finding:
                raise SystemExit(f"{finding}\nThe input is in {folder / name}.") from None
            print(
                f"{name}: {sum(done.executions for done in rounds):,} executions in "
                f"{cpu_seconds() - start:.0f} s of CPU time, {rounds[0].edges_of_seeds:,} edges at "
                f"the start and {rounds[-1].edges:,} now, no finding",
                flush=True,
            )


if __name__ == "__main__":
    main()
