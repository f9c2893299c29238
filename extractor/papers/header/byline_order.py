"""The order of names that are spread over the page."""

from extractor.papers.header.byline_cells import Candidate
from extractor.papers.header.sheet import Sheet

_Stack = list[Candidate]


def in_order(candidates: list[Candidate], sheet: Sheet) -> list[Candidate]:
    """Row by row, from left to right; names that share an address under them stay together."""
    stacks = _stacks(candidates, sheet)
    addresses = [sheet.below(stack[-1].cells[-1]) for stack in stacks]
    names = {cell for candidate in candidates for cell in candidate.cells}
    if len(set(addresses) - names - {None}) < len(stacks):
        stacks = [[candidate] for candidate in candidates]
    rows: list[list[_Stack]] = []
    for stack in sorted(stacks, key=lambda other: other[0].first.baseline):
        if not rows or stack[0].first.drop_from(rows[-1][0][0].first) > 0.6:
            rows.append([])
        rows[-1].append(stack)
    ordered = (stack for row in rows for stack in sorted(row, key=lambda s: s[0].first.left))
    return [candidate for stack in ordered for candidate in stack]


def _stacks(candidates: list[Candidate], sheet: Sheet) -> list[_Stack]:
    stacks: list[_Stack] = []
    for candidate in sorted(candidates, key=lambda other: other.first.baseline):
        first, over = candidate.first, sheet.above(candidate.first)
        stack = next((stack for stack in stacks if stack[-1].cells[-1] is over), None)
        if stack and over and min(abs(over.middle - first.middle), abs(over.left - first.left)) < 4:
            stack.append(candidate)
        else:
            stacks.append([candidate])
    return stacks
