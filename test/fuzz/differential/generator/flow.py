"""Statements that branch. A join follows its arms, and an exit its loop, as the reference needs."""

from collections.abc import Callable
from dataclasses import dataclass

from generator import arithmetic
from generator.builder import Builder, Label, Value
from generator.memory import pick_any, pick_pointer
from generator.types import I1, I8, I16, I32, I64, Type, make_number
from generator.values import observe_unused, offset_by, pick, pick_condition

MAX_WEIGHT = 40
_SWAPPED = {"ult": "ugt", "ugt": "ult", "slt": "sgt", "sgt": "slt"}
_INVERTED = {"ne": "eq", "ult": "uge", "ugt": "ule", "slt": "sge", "sgt": "sle"}


@dataclass
class Exit:
    """A `break`, `continue` or `return`."""

    take: Callable[[], None]
    may_diverge: bool


def write_statements(b: Builder, count: int) -> None:
    program = b.program
    for statement in b.rng.choices(program.statements, program.weights, k=count):
        if b.fuel > 0:
            b.fuel -= 1
            with b.where(uniform_only=b.chance(program.uniformity)):
                statement(b)


def _make_label(b: Builder) -> Label:
    def make_type() -> Type:
        kind = b.rng.random()
        return I1 if kind < 0.12 else pick_pointer(b).type if kind < 0.18 else b.any_type()

    return b.label([make_type() for _ in range(b.rng.choice([0, 1, 1, 2, 3, 6]))])


def _pick_for(b: Builder, label: Label, skip: int = 0) -> list[Value]:
    """A phi that is already taken for uniform gets a uniform value."""
    picked = []
    for phi in label.phis[skip:]:
        is_uniform = phi.uniform or b.chance(b.program.uniformity)
        with b.where(uniform_only=is_uniform and phi.type.kind != "ptr"):
            picked.append(pick_any(b, phi.type))
    for value in picked:
        value.is_used = True
    return picked


def _jump(b: Builder, label: Label, start: int | None = None) -> None:
    """Observes what has been added to the pool from `start` on, and would be lost."""
    picked = _pick_for(b, label)
    if start is not None:
        observe_unused(b, start)
    b.do(f"br {b.edge(label, picked)}")


def _branch(b: Builder, condition: Value, *targets: tuple[Label, list[Value]]) -> None:
    b.divergences += not condition.uniform
    b.do(f"br {condition}, {', '.join(b.edge(*target) for target in targets)}", condition)


def _write_arm(b: Builder, arm: Label, join: Label, is_uniform: bool) -> None:
    b.place(arm)
    start = len(b.pool) - len(arm.phis)
    with b.where(together=b.together and is_uniform):
        if b.chance(0.35):
            # Few and harmless instructions, which a compiler may run without a branch.
            for _ in range(b.rng.randrange(3)):
                arithmetic.compute(b)
            _jump(b, join)
        else:
            write_statements(b, b.rng.randint(1, 7))
            _jump(b, join, start)


def branch(b: Builder) -> None:
    condition, join = pick_condition(b), _make_label(b)
    arms = [b.label([]) for _ in range(b.rng.randint(1, 2))]
    targets = [(label, _pick_for(b, label)) for label in [*arms, join][:2]]
    _branch(b, condition, *b.rng.sample(targets, 2))
    for arm in arms:
        _write_arm(b, arm, join, condition.uniform)
    b.place(join)


def guard(b: Builder) -> None:
    """Defines a value under a condition, and later uses it under the same. Else it is poison."""
    condition, type = pick_condition(b), b.any_type()
    condition.is_used = True
    is_pair = b.chance(0.3)
    both = f"{{i8, {type}}}"
    first, middle, second, join = b.label([]), b.label([type]), b.label([]), b.label([])
    if is_pair:
        middle.phis[0].type = both
    poison = Value(b, type, b.rng.choice(["poison", "undef"]), True)
    _branch(b, condition, (first, []), (middle, [poison]))
    b.place(first)
    start = len(b.pool)
    value = pick(b, type)
    if is_pair:
        value = b.emit(type, f"insertvalue {both} poison, {value}, 1", value)
    value.is_used = True
    observe_unused(b, start)
    b.do(f"br {b.edge(middle, [value])}")
    b.place(middle)
    merged = b.pool.pop()
    write_statements(b, b.rng.randrange(4))
    _branch(b, condition, (second, []), (join, []))
    b.place(second)
    if is_pair:
        merged = b.emit(type, f"extractvalue {both} {merged.name}, 1", merged)
    start = len(b.pool)
    b.keep(merged)
    arithmetic.compute(b)
    _jump(b, join, start)
    b.place(join)


def assume(b: Builder) -> None:
    """A branch that is never taken, to code that does not return."""
    never, rest = b.label([]), b.label([])
    square = pick(b, I32, constant=0)
    _branch(b, b.compare("eq", square * square & 3, 2), (never, []), (rest, []))
    b.place(never)
    if b.chance(0.5):
        b.do("call void @llvm.trap()")
    b.do("unreachable")
    b.place(rest)


def switch(b: Builder) -> None:
    type, join = b.rng.choice([I8, I16, I32, I32, I64]), _make_label(b)
    key, span = pick(b, type, constant=0), b.rng.choice([4, 8, 16, 32])
    base = b.rng.choice([0, 0, -3, int(make_number(b.rng, type))])
    key = (key & span - 1) + base
    numbers = [base + n for n in b.rng.sample(range(span + 2), b.rng.randint(1, min(span, 14)))]
    numbers += [int(make_number(b.rng, type)) for _ in range(b.rng.choice([0, 0, 2]))]
    numbers = list(dict.fromkeys(n % (1 << type.bits) for n in numbers))
    arms = [b.label([]) for _ in range(min(b.rng.randint(1, 5), len(numbers)))]
    picked = {join: _pick_for(b, join)}
    targets = arms + b.rng.choices([*arms, join], k=len(numbers) - len(arms) + 1)
    b.rng.shuffle(targets)
    default, *others = [b.edge(label, picked.get(label, [])) for label in targets]
    cases = " ".join(f"{b.constant(type, n)}, {to}" for n, to in zip(numbers, others, strict=True))
    b.divergences += not key.uniform
    b.do(f"switch {key}, {default} [{cases}]", key)
    falls_through = b.chance(0.3)
    with b.where(lanes_known=b.lanes_known and not falls_through):
        for arm, following in zip(arms, [*arms[1:], join]):
            _write_arm(b, arm, following if falls_through and b.chance(0.5) else join, key.uniform)
    b.place(join)


def leave(b: Builder) -> None:
    if not b.exits:
        return
    exit = b.exits[-b.rng.choice([1, 1, 2, 2, 3, 4, 5]) % len(b.exits)]
    if not exit.may_diverge and not b.together:
        return
    with b.where(uniform_only=b.uniform_only or not exit.may_diverge):
        condition = pick_condition(b)
        # Mostly, what follows should run.
        if b.chance(0.7):
            condition &= b.compare("eq", pick(b, I32, constant=0) & 3, 0)
    arm, rest = b.label([]), b.label([])
    _branch(b, condition, (arm, []), (rest, []))
    b.place(arm)
    # The arm of a `break` is outside the loop, where lanes may or may not have met.
    with b.where(lanes_known=False, together=False, exits=[]):
        start = len(b.pool)
        write_statements(b, b.rng.choice([0, 0, 1, 2]))
        observe_unused(b, start)
        exit.take()
    b.place(rest)


def loop(b: Builder) -> None:
    rng, most = b.rng, b.rng.choice([2, 4, 4, 8])
    if b.weight * most > MAX_WEIGHT:
        return
    type, step = rng.choice([I32, I32, I32, I64, I64, I16, I8]), rng.choice([1, 1, 1, 2, 3, 4])
    is_uniform = b.uniform_only or not b.program.is_gpu
    may_diverge = not (b.together and is_uniform and b.chance(0.7))
    trips = b.constant(type, most) if b.chance(0.3) else (pick(b, type) & most - 1) + 1
    low, is_upward = rng.choice([0, 0, 1, 5]), b.chance(0.7)
    high = trips * step if step > 1 else trips
    high = high + low if low else high
    first, last = (b.constant(type, low), high) if is_upward else (high, b.constant(type, low))
    predicate = rng.choice(["ne", "ult", "slt"] if is_upward else ["ne", "ugt", "sgt"])

    may_wrap = b.chance(0.2)
    if may_wrap:
        shift, predicate = pick(b, type, constant=0.5), "ne"
        first, last = first + shift, last + shift

    tests_old = is_upward and b.chance(0.2)  # Which makes one more trip.
    head, latch, done = _make_label(b), _make_label(b), _make_label(b)
    counter = b.fresh(type, first.uniform)
    counter.bound = None if may_wrap else low + most * step
    for phi in head.phis:
        phi.uniform = phi.type.kind != "ptr" and b.chance(b.program.uniformity)
    stride = rng.choice([8, 16, 32, -8, -16])
    cursors = [b.fresh(b.roots["input"].type, True) for _ in range(rng.choice([0, 0, 1, 2]))]
    starts = [offset_by(b, b.roots["input"], rng.randrange(128, 256, 8)) for _ in cursors]
    head.phis[:0] = own = [counter, *cursors]
    entering = [first, *starts, *_pick_for(b, head, len(own))]
    if may_diverge and b.chance(0.3):
        _branch(b, pick_condition(b), (head, entering), (done, _pick_for(b, done)))
    else:
        b.do(f"br {b.edge(head, entering)}")
    outside, divergences, tests_first = b.pool, b.divergences, b.chance(0.3)

    def go_on(index: Value, inside: tuple[Label, list[Value]], picked: list[Value]) -> None:
        """The test in any of its four spellings."""
        name, operands, targets = predicate, [index, last], [inside, (done, picked)]
        if b.chance(0.3):
            name, operands = _SWAPPED.get(name, name), operands[::-1]
        if b.chance(0.5):
            name, targets = _INVERTED[name], targets[::-1]
        _branch(b, b.compare(name, *operands), *targets)

    b.place(head, outside)
    b.pool = [x for x in b.pool if x not in cursors]
    exits = [Exit(lambda: _jump(b, latch), may_diverge), Exit(lambda: _jump(b, done), may_diverge)]
    with b.where(weight=b.weight * most, together=b.together and not may_diverge,
                 exits=[*b.exits, *exits], cursors=cursors):
        if tests_first:
            body, picked = b.label([]), _pick_for(b, done)
            go_on(counter, (body, []), picked)
            b.place(body)
        write_statements(b, rng.randint(1, 9))
        if latch.edges:
            _jump(b, latch, len(outside))
            b.place(latch)
        following = counter + (step if is_upward else -step)
        again = [following, *(offset_by(b, cursor, stride) for cursor in cursors)]
        again += _pick_for(b, head, len(own))
        picked = [] if tests_first else _pick_for(b, done)
        if tests_first or len(done.edges) or b.chance(0.5):
            observe_unused(b, len(outside))
        if tests_first:
            b.do(f"br {b.edge(head, again)}")
        else:
            go_on(counter if tests_old else following, (head, again), picked)
    b.place(done)
    for value in b.pool:
        if value not in outside:
            # Lanes take out the values of different iterations.
            value.uniform &= divergences == b.divergences


def tangle(b: Builder) -> None:
    """Blocks that branch to each other at random, while fuel lasts. Most cycles are irreducible."""
    if b.weight * 3 > MAX_WEIGHT:
        return
    rng, is_uniform = b.rng, b.uniform_only
    types = [phi.type for phi in _make_label(b).phis]
    nodes = [b.label([I32, *types]) for _ in range(rng.randint(2, 7))]
    done = _make_label(b)
    for node in nodes:
        for phi in node.phis:
            phi.uniform = is_uniform and phi.type.kind != "ptr" and b.chance(0.5)
        node.phis[0].uniform = is_uniform

    def go(fuel: Value, start: int, index: int) -> None:
        """On to the next block, or to any other."""
        first, other = [*nodes, done][index + 1], rng.choice([*nodes, done])
        with b.where(uniform_only=is_uniform):
            condition = pick_condition(b)
        if other in nodes[: index + 1]:
            condition &= b.compare("sgt", fuel, 0)
        targets = [(to, _pick_for(b, to) if to is done else [fuel, *_pick_for(b, to, 1)])
                   for to in (other, first)]
        observe_unused(b, start)
        _branch(b, condition, *targets)

    go(b.constant(I32, 2 * len(nodes)), len(b.pool), -1)
    outside = b.pool
    with b.where(weight=b.weight * 3, lanes_known=False, together=b.together and is_uniform):
        for index, node in enumerate(nodes):
            b.place(node, outside)
            write_statements(b, rng.choice([0, 1, 1, 2, 4]))
            go(node.phis[0] - 1, len(outside), index)
    b.place(done)
    b.pool = [*outside, *done.phis]
