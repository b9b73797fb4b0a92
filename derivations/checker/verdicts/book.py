"""The blocks of a book, and what each depends on: its page's set-up, and the results that it names."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import replace
from difflib import get_close_matches

from derivations.checker.verdicts.block import BlockChecker, Checked, State
from derivations.checker.verdicts.conventions import under_conventions
from derivations.checker.verdicts.report import BlockReport
from derivations.notation.errors import NotationError
from derivations.notation.text.fences import Fence
from derivations.notation.text.lines import Line, has_line, targets


def sets_up(block: Fence) -> bool:
    return not has_line(block, "show", "refute")


def resets(block: Fence) -> bool:
    """Whether it is a `%%derive --reset` cell, which ends the set-up above it."""
    return "--reset" in block.info.split()


class Book:
    """Blocks in reading order. A block may rest only on earlier ones, so there can be no cycle."""

    def __init__(self, blocks: Iterable[Fence]) -> None:
        self.order = {block: place for place, block in enumerate(blocks)}
        self.named: dict[str, list[Fence]] = defaultdict(list)
        self.set_up: dict[Fence, Fence | None] = {}  # the last set-up block above each block, on its page
        self.checked: dict[Fence, Checked] = {}
        latest: dict[str, Fence] = {}
        for block in self.order:
            for name in targets(block, "name")[:1]:
                self.named[name].append(block)
            if resets(block):
                latest.pop(block.file, None)
            self.set_up[block] = latest.get(block.file)
            if sets_up(block):
                latest[block.file] = block

    def needs(self, block: Fence, settled: Container[Fence] = ()) -> list[Fence]:
        """The blocks that its verdict depends on, short of those `settled`, in order, and then itself."""
        found, waiting = {block}, [block]
        for each in waiting:
            names = targets(each, "use", "cite") + targets(each, "name")[:1]
            others = [self.set_up[each], *(other for name in names for other in self.earlier(name, each))]
            new = {other for other in others if other and other not in found and other not in settled}
            found.update(new)
            waiting += new
        return sorted(found, key=self.order.__getitem__)

    def check(self, block: Fence, *, sympy: bool = False) -> BlockReport:
        """With `sympy`, the objects that its `sympy` lines name are imported, which runs their modules."""
        for each in self.needs(block, self.checked)[:-1]:
            self.checked[each] = self.run(each, sympy=False)
        if sympy and has_line(block, "sympy"):
            return self.run(block, sympy=True).report
        if block not in self.checked:
            self.checked[block] = self.run(block, sympy=False)
        return self.checked[block].report

    def run(self, block: Fence, sympy: bool) -> Checked:
        above = self.set_up[block]
        state = self.checked[above].state if above else State()

        def check(start: State) -> Checked:
            return BlockChecker(block, start, lambda line: self.checked[self.find(line, block)], sympy).run()

        checked = check(state) if sets_up(block) else under_conventions(block, state, check)
        checked = checked._replace(report=self.with_advice(checked.report, block))
        name = checked.report.id or ""
        twin = next((each for each in self.earlier(name, block) if each.file == block.file), None)
        if not twin:
            return checked
        message = f"the block on line {twin.line} is named `{name}` too: use another name"
        report = replace(checked.report, verdict="invalid", message=message, place=(block.line + 1, 1))
        return checked._replace(report=report)

    def with_advice(self, report: BlockReport, block: Fence) -> BlockReport:
        """One undeclared name is seldom the only one, and their shapes must be guessed together."""
        undeclared = re.match(r"`([^`]+)` is not declared:", report.message)
        if not undeclared:
            return report
        from derivations.drafting.hints import advice  # slow to load, and a finished page never needs it

        set_up = [each for each in self.needs(block)[:-1] if sets_up(each) and each.file == block.file]
        return replace(report, message=f"{undeclared[0]} {advice(undeclared[1], block, set_up)}")

    def earlier(self, name: str, block: Fence) -> list[Fence]:
        return [each for each in self.named.get(name, []) if self.order[each] < self.order[block]]

    def find(self, line: Line, block: Fence) -> Fence:
        found = self.earlier(line.target, block)
        found = [each for each in found if each.file == block.file] or found
        if len(found) == 1:
            return found[0]
        if found:
            problem = f"names two results, in {found[0].file} and {found[1].file}"
        elif line.target in self.named:
            problem = "does not come before this block, and a result may rest only on earlier ones"
        else:
            close = get_close_matches(line.target, self.named, 1)
            problem = "is not the name of a result" + (f": did you mean `{close[0]}`?" if close else "")
        raise NotationError(f"`{line.target}` {problem}", line.place)
