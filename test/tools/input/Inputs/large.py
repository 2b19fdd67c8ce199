"""Prints a module that is large or deep in one way: large.py KIND N"""

import sys

kind, n = sys.argv[1], int(sys.argv[2])


def function(body: str) -> str:
    return f"define void @f(ptr %p) {{\n{body}\nret void\n}}\n"


def copy(type: str) -> str:
    return function(f"%v = load {type}, ptr %p\nstore volatile {type} %v, ptr %p")


def repeat(pattern: str) -> str:
    return "".join(pattern.format(last=i, this=i + 1, next=i + 2) + "\n" for i in range(n))


def calls(count: int) -> str:
    body = "call void @c{last}(ptr %p)\n" * count
    head = "define void @c{this}(ptr %p) alwaysinline {{\n"
    first = function("store volatile i32 1, ptr %p").replace("@f", "@c0")
    return first + repeat(head + body + "ret void }}")


def loops(body: str, after: str, ending: str) -> str:
    """Each loop goes from its header to the block `body`, and leaves for `after`."""
    loop = f"h{{this}}: br label %{body}\nl{{this}}: br i1 undef, label %h{{this}}, label %{after}"
    return function(f"br label %h{n}\n" + repeat(loop) + ending)


ADDRESS = "ptrtoint (ptr @f to i64)"
KINDS = {
    "arrays": lambda: copy("[1 x " * n + "i32" + "]" * n),
    "structs": lambda: (
        "%t0 = type {i32}\n" + repeat("%t{this} = type {{%t{last}}}") + copy(f"%t{n}")
    ),
    "doubling": lambda: (
        "%t0 = type {i8}\n" + repeat("%t{this} = type {{%t{last}, %t{last}}}") + copy(f"%t{n}")
    ),
    "sums": lambda: function(
        "store i64 " + "add (i64 " * n + ADDRESS + f", i64 {ADDRESS})" * n + ", ptr %p"
    ),
    "metadata": lambda: (
        function("store i32 1, ptr %p, !x !0") + repeat("!{last} = !{{!{this}}}") + f"!{n} = !{{}}"
    ),
    "aliases": lambda: "@a0 = global i32 0\n" + repeat("@a{this} = alias i32, ptr @a{last}"),
    "nested-loops": lambda: loops("h{last}", "l{next}", f"h0: br label %l1\nl{n + 1}:"),
    "successive-loops": lambda: loops("l{this}", "h{last}", "h0:"),
    "integer": lambda: copy(f"i{n}"),
    "vector": lambda: copy(f"<{n} x i8>"),
    "arguments": lambda: function("call void @g(" + ", ".join(["i32 1"] * n) + ")")
    + "declare void @g(" + ", ".join(["i32"] * n) + ")",
    "chain": lambda: calls(1),
    "tree": lambda: calls(2),
    "parentheses": lambda: ".long " + "(" * n + "1" + ")" * n,
    "attributes": lambda: "module attributes {a.b = " + "[" * n + "]" * n + "} {}",
    "regions": lambda: "func.func @f(%c: i1) {\n" + "scf.if %c {\n" * n + "}" * n + "\nreturn }",
}
print(KINDS[kind]())
