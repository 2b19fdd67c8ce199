"""Whole functions and modules, and the statement that calls."""

import random
from dataclasses import dataclass, field

from generator import arithmetic, flow, lanes, memory, values, variables
from generator.builder import Builder, Program, Value
from generator.memory import FLAT, GLOBAL, LOCAL, PRIVATE
from generator.types import I32, I64, Type, make_type, pointer
from generator.values import observe, observe_unused, offset_by, pick

MAX_COST = 6000
# What every function is given first, in place of global variables.
_CONTEXT = ("shared", "output", "input", "id")


@dataclass
class Signature:
    parameters: list[tuple[Type, str]]  # With an attribute each.
    results: list[Type]
    is_array: bool
    convention: str
    names: list[str] = field(default_factory=list)
    cost: int = 0
    crosses_lanes: bool = False

    @property
    def result(self) -> str:
        if self.is_array:
            return f"[{len(self.results)} x {self.results[0]}]"
        if len(self.results) > 1:
            return "{" + ", ".join(map(str, self.results)) + "}"
        return str(self.results[0]) if self.results else "void"

    @property
    def is_aggregate(self) -> bool:
        return self.is_array or len(self.results) > 1


def _make_signature(program: Program) -> Signature:
    rng = program.rng

    def any_type() -> Type:
        return rng.choice(program.types) if rng.random() < 0.7 else make_type(rng, 0.2, 0.3)

    def make_parameter() -> tuple[Type, str]:
        kind, type = rng.random(), any_type()
        if kind < 0.1:
            return pointer(rng.choice([FLAT, GLOBAL, LOCAL, PRIVATE]) * program.is_gpu), ""
        if kind < 0.14:
            return pointer(PRIVATE * program.is_gpu), f"byval([{rng.randint(1, 20)} x i32]) align 4"
        if kind < 0.5 and type.is_int and type.bits < 32 and not type.lanes:
            return type, rng.choice(["signext", "zeroext"])
        return type, "inreg" if kind < 0.25 and program.is_gpu and type.width <= 64 else ""

    parameters = [(I32, ""), *(make_parameter() for _ in range(rng.choice([0, 1, 2, 4, 8, 16])))]
    is_array, count = rng.random() < 0.1, rng.choice([0, 1, 1, 1, 2, 3])
    results = [any_type()] * (count + 1) if is_array else [any_type() for _ in range(count)]
    return Signature(parameters, results, is_array, rng.choice(["", "", "fastcc"]))


def _write_call(b: Builder, signature: Signature, callee: Value, depth: Value) -> Value:
    """The first parameter is how deep the callee may recurse."""
    arguments = [*((b.roots[name], "") for name in _CONTEXT), (depth, "")]
    for type, attribute in signature.parameters[1:]:
        if attribute.startswith("byval"):
            value = memory.get_area(b, PRIVATE)
        elif attribute == "inreg" and not b.lanes_known:
            value = b.any_constant(type)
        else:
            with b.where(uniform_only=b.uniform_only or attribute == "inreg"):
                value = memory.pick_any(b, type)
        arguments.append((value, attribute))
    listed = ", ".join(f"{x.type} {attribute} {x.name}" for x, attribute in arguments)
    has_pointers = any(type.kind == "ptr" for type, _ in signature.parameters)
    tail = "tail" if not has_pointers and b.chance(0.5) else ""
    text = f"{tail} call {signature.convention} {signature.result} {callee.name}({listed})"
    operands = [callee, *(value for value, _ in arguments)]
    b.cost += b.weight * signature.cost
    b.crosses_lanes |= signature.crosses_lanes or any(a == "inreg" for _, a in arguments)
    if not signature.results:
        b.do(text, *operands)
        return callee
    return b.emit(signature.results[0], text, *operands, uniform=False)


def _keep_results(b: Builder, signature: Signature, whole: Value) -> None:
    for index, type in enumerate(signature.results):
        text = f"extractvalue {signature.result} {whole.name}, {index}"
        b.keep(b.emit(type, text, whole) if signature.is_aggregate else whole)


def _can_call(b: Builder, signature: Signature) -> bool:
    is_cheap = b.cost + b.weight * signature.cost < MAX_COST
    return is_cheap and (b.lanes_known or not signature.crosses_lanes)


def call(b: Builder) -> None:
    signatures = [x for x in b.program.functions if _can_call(b, x)]
    if not signatures:
        return
    signature = b.rng.choice(signatures)
    callee, *others = (Value(b, pointer(0), name, True) for name in signature.names)
    if others and b.chance(0.7):
        callee = b.select(values.pick_condition(b), callee, others[0])
    _keep_results(b, signature, _write_call(b, signature, callee, pick(b, I32) & 1))


def _return(b: Builder, signature: Signature) -> None:
    results = [pick(b, type) for type in signature.results]
    for result in results:
        result.is_used = True
    observe_unused(b, 0)
    last = [x for x in b.program.functions if x.result == signature.result and _can_call(b, x)]
    if last and b.chance(0.5):
        callee = Value(b, pointer(0), last[0].names[0], True)
        for result in results:
            observe(b, result)
        name = _write_call(b, last[0], callee, b.constant(I32, 0)).name
    elif signature.is_aggregate:
        name = "poison"
        for index, result in enumerate(results):
            name = b.emit(I32, f"insertvalue {signature.result} {name}, {result}, {index}").name
    else:
        name = results[0].name if results else ""
    b.do(f"ret {signature.result} {name if results else ''}")


def _recurse(b: Builder, signature: Signature, name: str, depth: Value) -> None:
    deeper, rest = b.label([]), b.label([])
    b.divergences += 1
    b.do(f"br {b.compare('ne', depth, 0)}, {b.edge(deeper, [])}, {b.edge(rest, [])}")
    b.place(deeper)
    start, callee = len(b.pool), Value(b, pointer(0), name, True)
    _keep_results(b, signature, _write_call(b, signature, callee, depth - 1))
    observe_unused(b, start)
    b.do(f"br {b.edge(rest, [])}")
    b.place(rest)


def _write_body(b: Builder, signature: Signature, size: int) -> None:
    """Values that are loaded first and observed last raise the pressure throughout."""
    may_diverge = not b.together or b.chance(0.3)
    b.together &= not may_diverge
    b.exits = [flow.Exit(lambda: _return(b, signature), may_diverge)] * b.chance(0.5)
    held = []
    for _ in range(b.rng.choice([0, 0, 0, 4, 12, 40]) * size // 60):
        with b.where(uniform_only=b.chance(b.program.uniformity)):
            held.append(b.keep(values.load_input(b, b.rng.choice(b.program.types))))
        held[-1].is_used = True
    b.fuel = size
    while b.fuel > 0 and b.cost < MAX_COST:
        flow.write_statements(b, 1)
    for value in b.rng.sample(held, len(held)):
        observe(b, value)


def _join(header: str, b: Builder) -> str:
    return "\n".join([header + " {", "entry:", *b.entry, *map(str, b.lines), "}"])


def _write_function(program: Program, signature: Signature, input: Type) -> str:
    b, name = Builder(program), f"@f{len(program.functions)}.{len(signature.names)}"
    listed = []
    for root, type in zip(_CONTEXT, (b.space(GLOBAL), b.space(GLOBAL), input, I32)):
        b.roots[root] = b.fresh(type, False)
        listed.append(str(b.roots[root]))
    # The buffers are the same for every lane.
    b.roots["input"].uniform = True
    for type, attribute in signature.parameters:
        value = b.fresh(type, attribute == "inreg")
        listed.append(f"{type} {attribute} {value.name}")
        if attribute.startswith("byval"):
            last = offset_by(b, value, int(attribute[7:].split()[0]) - 1, I32)
            b.keep(b.emit(I32, f"load i32, {last}", last))
            b.do(f"store i32 7, {value}")
        else:
            b.keep(value)
    depth = b.pool[0]
    b.has_small_stack = program.is_gpu
    recurses = b.chance(0.15) and all(x != "inreg" for _, x in signature.parameters)
    _write_body(b, signature, b.rng.choice([1, 3, 8, 20]))
    if recurses:
        _recurse(b, signature, name, depth)
        b.cost *= 2
    _return(b, signature)
    signature.names.append(name)
    signature.cost = max(signature.cost, b.cost)
    signature.crosses_lanes |= b.crosses_lanes
    linkage = b.rng.choice(["internal", "internal", "hidden"])
    inlining = b.rng.choice(["noinline", "noinline", "", "alwaysinline"])
    return _join(f"define {linkage} {signature.convention} {signature.result} {name}"
                 f"({', '.join(listed)}) {inlining} #0", b)


def _write_entry(program: Program, input: Type) -> str:
    b, one = Builder(program), program.rng.choice
    b.together = program.is_gpu
    shared, source = b.fresh(b.space(GLOBAL), True), b.fresh(input, True)
    scalars = [b.keep(b.fresh(type, True)) for type in (I32, I64)]
    with b.in_entry():
        id = (b.call("amdgcn.workitem.id.x", I32, uniform=False) if program.is_gpu
              else scalars[0] & 0)
        own = offset_by(b, offset_by(b, shared, values.SHARED), id, f"[{values.STRIDE} x i8]")
    b.roots = {"shared": shared, "output": own, "input": source, "id": id}
    if program.is_gpu:
        b.keep(id).bound = program.items - 1
        b.keep(id * 0x2545F491)
    signature = Signature([], [], False, "")
    _write_body(b, signature, one([10, 20, 40, 40, 60, 60, 100, 200]))
    _return(b, signature)
    with b.in_entry():
        if "areas" in program.globals:
            memory.fill(b, memory.get_local_area(b), values.AREA)
    facts = one(["", "noalias", "noalias readonly", "align 64"])
    listed = f"{shared}, {input} {facts} {source.name}, {scalars[0]}, {scalars[1]}"
    if not program.is_gpu:
        return _join(f"define void @run({listed}) #0", b)
    most = one([program.items, 256, 1024])
    return _join(f'define amdgpu_kernel void @run({listed}) #0 "amdgpu-flat-work-group-size"='
                 f'"1,{most}" "uniform-work-group-size"="true"', b)


_STATEMENTS = {
    arithmetic.compute: 30, arithmetic.choose: 3, arithmetic.change_type: 6,
    arithmetic.rearrange: 6, arithmetic.hide: 2,
    memory.read_input: 3, memory.access: 6, memory.access_masked: 0.5, memory.move: 1,
    memory.access_interleaved: 1,
    memory.use_table: 0.5, memory.use_pointers: 1, memory.update: 1.5,
    memory.count: 0.5, variables.use_array: 3, variables.use_record: 4, variables.keep_pointer: 1,
    flow.branch: 5, flow.switch: 1, flow.loop: 4, flow.leave: 3, flow.tangle: 1.5,
    flow.guard: 1, flow.assume: 0.5, call: 4,
}
_GPU_STATEMENTS = {lanes.cross_lanes: 6, lanes.multiply_matrices: 8, memory.share: 2}


def write_program(rng: random.Random, target: str, items: int, has_neon: bool) -> str:
    """A module with no target, whose `@run` takes the output, the input and two scalars."""
    program = Program(rng, target, items, has_neon)
    is_gpu = program.is_gpu
    # Leaving kinds of statements out lets the rest meet more often.
    for statement, weight in (_STATEMENTS | _GPU_STATEMENTS if is_gpu else _STATEMENTS).items():
        program.statements.append(statement)
        program.weights.append(weight * rng.choice([0, 1, 1, 3]) or 0.01)
    input = pointer(rng.choice([GLOBAL, GLOBAL, memory.CONSTANT]) * is_gpu)
    functions = []
    for _ in range(rng.choice([0, 0, 0, 1, 2, 3])):
        signature = _make_signature(program)
        for _ in range(rng.choice([1, 1, 2])):
            functions.append(_write_function(program, signature, input))
        program.functions.append(signature)
    functions.append(_write_entry(program, input))
    attributes = ["nounwind", *["convergent"] * is_gpu]
    if not is_gpu:
        attributes.append(f'"frame-pointer"="{rng.choice(["none", "none", "all", "non-leaf"])}"')
    variables = [f"@{name} = {text}" for name, text in program.globals.items()]
    return "\n".join([*variables, *functions, f"attributes #0 = {{ {' '.join(attributes)} }}", ""])
