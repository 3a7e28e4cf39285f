"""The costs at two sizes as a Markdown table, with the cheap ones in one row."""

from collections.abc import Iterator, Sequence

from benchmarks.everything.meter import Cost

CHEAP_SECONDS = {"job": 0.0, "command": 0.5}
CHEAP_REQUEST = 0.05


def worst_by_name(costs: Sequence[Cost]) -> dict[tuple[str, str], Cost]:
    worst = {(cost.kind, cost.name): cost for cost in costs}
    for cost in sorted(costs, key=lambda cost: cost.seconds):
        worst[cost.kind, cost.name] = cost
    return worst


def rows(usual: Sequence[Cost], large: Sequence[Cost]) -> Iterator[list[str]]:
    before, cheap = worst_by_name(usual), []
    for key, cost in worst_by_name(large).items():
        small = before.get(key)
        if cost.seconds < CHEAP_SECONDS.get(cost.kind, CHEAP_REQUEST) and not cost.remark:
            cheap.append(cost)
            continue
        growth = f"{cost.seconds / max(small.seconds, 0.01):.1f}" if small else ""
        name = f"{cost.kind} `{cost.name}` {cost.remark}".strip()
        yield [name, shown(small) if small else "", shown(cost), growth, str(cost.megabytes)]
    if cheap:
        seconds = sorted(cheap, key=lambda cost: cost.seconds)
        span = f"{shown(seconds[0])} to {shown(seconds[-1])}"
        yield [f"{len(cheap)} more", "", span, "", str(max(cost.megabytes for cost in cheap))]


def shown(cost: Cost) -> str:
    return f"{cost.seconds:.1f} s" if cost.seconds >= 1 else f"{1000 * cost.seconds:.0f} ms"


def markdown(name: str, sizes: Sequence[str], usual: Sequence[Cost], large: Sequence[Cost]) -> str:
    header = [name, *sizes, "growth", "peak MB"]
    lines = [header, ["---"] * len(header), *rows(usual, large)]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)
