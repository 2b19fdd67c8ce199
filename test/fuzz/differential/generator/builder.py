"""Writes one function in SSA form, and keeps the values that the next instruction may use."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Union

from generator.types import I1, I32, Type, make_number, make_type, pointer, spell, spell_lanes

# The interpreter removes those that do not hold when the program runs.
_FLAGS = {
    **dict.fromkeys(["add", "sub", "mul", "shl", "trunc"], ["nuw", "nsw"]),
    **dict.fromkeys(["lshr", "ashr", "udiv", "sdiv"], ["exact"]),
    **dict.fromkeys(["zext", "uitofp"], ["nneg"]),
    **dict.fromkeys(["fadd", "fsub", "fmul", "fdiv", "fcmp"], ["nnan", "ninf"]),
    "or": ["disjoint"], "icmp": ["samesign"], "getelementptr": ["inbounds", "nuw"],
}
Operand = Union["Value", float]


def _binary(name: str) -> Any:
    return lambda self, other: self.builder.binary(name, self, other)


@dataclass(eq=False)
class Value:
    builder: "Builder"
    type: Type
    name: str
    uniform: bool  # The same in all the work-items that are here.
    bound: int | None = None  # Its greatest value, if it is known not to be negative.
    is_number: bool = False  # Known not to be a NaN.
    is_used: bool = False

    def __str__(self) -> str:
        return f"{self.type} {self.name}"

    __add__, __sub__, __mul__ = _binary("add"), _binary("sub"), _binary("mul")
    __and__, __or__, __xor__ = _binary("and"), _binary("or"), _binary("xor")
    __lshift__, __rshift__, ashr = _binary("shl"), _binary("lshr"), _binary("ashr")

    def resize(self, bits: int, signed: bool = False) -> "Value":
        if bits == self.type.bits:
            return self
        name = "trunc" if bits < self.type.bits else "sext" if signed else "zext"
        return self.builder.cast(name, self, self.type.ints(bits))


@dataclass(eq=False)
class Label:
    """A block whose phis take values of the builder's choice."""

    name: str
    phis: list[Value]
    divergences: int  # The builder's, when the label was made.
    incoming: dict[str, list[Value]] = field(default_factory=dict)
    edges: list[str] = field(default_factory=list)
    pool: list[Value] | None = None  # What all edges so far have in common.

    def __str__(self) -> str:
        lines = [f"{self.name}:"]
        for index, phi in enumerate(self.phis):
            pairs = ", ".join(f"[{self.incoming[e][index].name}, %{e}]" for e in self.edges)
            lines.append(f"{phi.name} = phi {phi.type} {pairs}")
        return "\n".join(lines)


@dataclass
class Program:
    """What the functions of a module share. Each program has a taste of its own."""

    rng: random.Random
    target: str  # A chip, "armv7a" or "aarch64".
    items: int
    has_neon: bool
    globals: dict[str, str] = field(default_factory=dict)
    functions: list[Any] = field(default_factory=list)
    statements: list[Any] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)
    next_slot: int = 0

    def __post_init__(self) -> None:
        self.is_gpu, choice = self.target.startswith("gfx"), self.rng.choice
        oddness, vectors = choice([0, 0, 0.2, 0.6]), choice([0, 0.2, 0.5, 0.9])
        self.types = [make_type(self.rng, oddness, vectors) for _ in range(choice([1, 2, 3, 6]))]
        self.uses_buffers = self.is_gpu and self.rng.random() < 0.15
        self.uses_matrices = self.is_gpu and self.target != "gfx900" and self.items % 64 == 0
        if self.uses_matrices:
            self.types.append(I32.times(choice([4, 16])))
        self.uniformity = choice([0.1, 0.4, 0.8]) if self.is_gpu else 0
        self.locality = choice([0.1, 0.5, 0.8])
        self.hopefulness = choice([0, 0.3, 1])


class Builder:
    def __init__(self, program: Program) -> None:
        self.program, self.rng = program, program.rng
        self.entry: list[Any] = []
        self.lines: list[Any] = []
        self.block, self.count = "entry", 0
        self.pool: list[Value] = []
        self.found_last: Value | None = None
        self.roots: dict[Any, Any] = {}  # What the entry block has made so far.
        self.uniform_only = False  # Whether `pick` keeps to uniform values.
        self.together = False  # Whether the whole workgroup is here.
        self.lanes_known = True  # Whether every compiler has the same lanes active here.
        self.crosses_lanes = False
        self.has_small_stack = False
        self.divergences = 0
        self.exits: list[Any] = []
        self.cursors: list[Value] = []  # Pointers into the input, which loops advance.
        self.weight, self.cost = 1, 0  # How often this place may run; instructions run in all.
        self.fuel = 0  # Statements left to write.

    @contextmanager
    def where(self, **state: Any) -> Iterator[None]:
        old = {name: getattr(self, name) for name in state}
        vars(self).update(state)
        yield
        vars(self).update(old)

    def in_entry(self) -> Any:
        return self.where(lines=self.entry, pool=[], cursors=[], weight=1, uniform_only=False)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def space(self, number: int) -> Type:
        return pointer(number if self.program.is_gpu else 0)

    def fresh(self, type: Type, uniform: bool) -> Value:
        self.count += 1
        return Value(self, type, f"%v{self.count}", uniform)

    def do(self, text: str, *operands: Value) -> None:
        for operand in operands:
            operand.is_used = True
        self.lines.append(text)
        self.cost += self.weight

    def emit(self, type: Type, text: str, *operands: Value, uniform: bool = True) -> Value:
        """The result is not in the pool, for it may be poison or a part of something."""
        result = self.fresh(type, uniform and all(x.uniform for x in operands))
        self.do(f"{result.name} = {text}", *operands)
        return result

    def keep(self, value: Value) -> Value:
        if value.name[0] == "%" and value not in self.pool:
            self.pool.append(value)
        return value

    def flagged(self, name: str) -> str:
        hopes = [flag for flag in _FLAGS.get(name, ()) if self.chance(self.program.hopefulness)]
        return " ".join([name, *hopes])

    def constant(self, type: Type, number: Operand) -> Value:
        if isinstance(number, Value):
            return number
        return Value(self, type, spell(type, number), True, is_number=number == number)

    def constants(self, type: Type, make: Any) -> Value:
        """Calls `make` for one number, or for each lane."""
        if not type.lanes or self.chance(0.6):
            return self.constant(type, make())
        return Value(self, type, spell_lanes(type, [make() for _ in range(type.lanes)]), True)

    def any_constant(self, type: Type) -> Value:
        return self.constants(type, lambda: make_number(self.rng, type))

    def binary(self, name: str, a: Value, other: Operand) -> Value:
        b = self.constant(a.type, other)
        return self.emit(a.type, f"{self.flagged(name)} {a}, {b.name}", a, b)

    def compare(self, predicate: str, a: Value, other: Operand) -> Value:
        b = self.constant(a.type, other)
        name = "fcmp" if a.type.is_float else "icmp"
        name = self.flagged(name) if a.type.kind != "ptr" else name
        return self.emit(I1.times(a.type.lanes), f"{name} {predicate} {a}, {b.name}", a, b)

    def select(self, condition: Value, a: Value, other: Operand) -> Value:
        b = self.constant(a.type, other)
        result = self.emit(a.type, f"select {condition}, {a}, {b}", condition, a, b)
        result.is_number = a.is_number and b.is_number
        return result

    def cast(self, name: str, value: Value, type: Type) -> Value:
        return self.emit(type, f"{self.flagged(name)} {value} to {type}", value)

    def call(self, name: str, type: Type, *operands: Value, uniform: bool = True) -> Value:
        """LLVM's parser declares an intrinsic, and adds the types to its name."""
        text = f"call {type} @llvm.{name}({', '.join(map(str, operands))})"
        return self.emit(type, text, *operands, uniform=uniform)

    def as_number(self, value: Value) -> Value:
        """Replaces a NaN, whose bits are unspecified."""
        if not value.type.is_float or value.is_number:
            return value
        result = self.select(self.compare("ord", value, 0), value, self.rng.choice([0, 1, -3]))
        result.is_number = True
        return result

    def any_type(self) -> Type:
        recent = self.pool[-1].type if self.pool else None
        if recent and recent.kind != "ptr" and recent.bits > 1 and self.chance(0.5):
            return recent
        return self.rng.choice(self.program.types)

    def find(self, test: Any) -> Value | None:
        found = [x for x in self.pool if test(x) and (x.uniform or not self.uniform_only)]
        # An operation on a value and itself seldom gives much.
        if self.found_last in found and self.chance(0.9 if len(found) > 1 else 0.6):
            found.remove(self.found_last)
        if not found:
            return None
        if self.chance(self.program.locality):
            self.found_last = next((x for x in reversed(found) if not x.is_used), found[-1])
        else:
            self.found_last = self.rng.choice(found)
        return self.found_last

    def label(self, types: list[Type]) -> Label:
        self.count += 1
        return Label(f"b{self.count}", [self.fresh(t, False) for t in types], self.divergences)

    def edge(self, label: Label, values: list[Value]) -> str:
        """Notes an edge from this block, whose terminator must come next."""
        for value in label.incoming.setdefault(self.block, values):
            value.is_used = True
        label.edges.append(self.block)
        others = self.pool if label.pool is None else label.pool
        label.pool = [x for x in self.pool if x in others]
        return f"label %{label.name}"

    def place(self, label: Label, pool: list[Value] | None = None) -> None:
        """Starts the block. Without `pool`, all edges to it must have been made."""
        if pool is None:
            for index, phi in enumerate(label.phis):
                sources = [values[index] for values in label.incoming.values()]
                is_plain = label.divergences == self.divergences
                phi.uniform = is_plain and all(x.uniform for x in sources)
        self.lines.append(label)
        self.block = label.name
        self.pool = [*(label.pool or () if pool is None else pool), *label.phis]
