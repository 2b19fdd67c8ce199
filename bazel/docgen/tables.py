"""Reads an instruction table from TableGen's JSON, and words its operands and fields.

dialects/mach/Instructions.td documents the records, and index.md the notation.
"""

import re
from dataclasses import dataclass, replace
from typing import Any

Record = dict[str, Any]
Chips = dict[str, set[str]]

# The rules that no number meets.
NAMES_ONLY = {"symbol": "`mach.symbol`", "symbolic": "`mach.symbol` or `mach.slot`"}


@dataclass(frozen=True)
class Field:
    name: str
    values: str  # Empty for a bit.


@dataclass(frozen=True)
class Form:
    variant: str
    needs: tuple[str, ...]  # Chips if the dialect has a list of them, or else features.
    results: tuple[str, ...]
    operands: tuple[str, ...]
    fields: tuple[Field, ...]
    flags: tuple[str, ...]
    assembly: str


@dataclass(frozen=True)
class Instruction:
    name: str
    family: str  # The name of the file that defines it.
    forms: tuple[Form, ...]


def _describe_range(record: Record) -> str:
    low, high = (hex(n) if abs(n) > 0xFFFF else str(n) for n in (record["min"], record["max"]))
    step = f" by {record['multiple']}" if record["multiple"] != 1 else ""
    return low if low == high else f"{low}..{high}{step}"


def _describe_constants(imm: Record) -> str:
    if imm["rule"] in NAMES_ONLY:
        return NAMES_ONLY[imm["rule"]]
    words = {(-(1 << n - 1), (1 << n) - 1): f"imm{n}" for n in (16, 32)}
    words |= {(-(1 << n - 1), (1 << n - 1) - 1): f"simm{n}" for n in (16, 32, 64)}
    text = words.get((imm["min"], imm["max"])) if imm["multiple"] == 1 else None
    return (text or _describe_range(imm)) + (f" ({imm['rule']})" if imm["rule"] else "")


def _describe_field(field: Record) -> Field:
    keywords, default = field["keywords"], field["default"]
    if keywords:
        words = [f"**{word}**" if n == default else word for n, word in enumerate(keywords)]
        return Field(field["name"], "/".join(words))
    if (field["min"], field["max"], default) == (0, 1, 0):
        return Field(field["name"], "")
    is_usual = default == max(field["min"], 0)
    return Field(field["name"], _describe_range(field) + ("" if is_usual else f" = {default}"))


def _shorten_assembly(text: str, name: str, fields: tuple[Field, ...]) -> str:
    bits = "|".join(field.name for field in fields if not field.values)
    # A bit that is spelt as it is named.
    text = re.sub(rf"\$\{{({bits}):\1\}}", r"\1", text)
    # So that instructions that differ only in their names have equal forms.
    text = re.sub(rf"^{re.escape(name)}(?![\w.])", "$name", text)
    text = text.replace(">><<", "»«").replace("<<", "«").replace(">>", "»")
    return re.sub(r"\s*\n\s*", "; ", text)


def _name_chips(forms: list[Form], chips: Chips) -> list[Form]:
    """Gives each form the chips that use it: those that no earlier form of its variant serves."""
    served: set[tuple[str, str]] = set()
    named = []
    for form in forms:
        able = [chip for chip in sorted(chips) if chips[chip].issuperset(form.needs)]
        users = tuple(chip for chip in able if (form.variant, chip) not in served)
        served.update((form.variant, chip) for chip in users)
        if users:
            named.append(replace(form, needs=users if len(users) < len(chips) else ()))
    return named


class Table:
    def __init__(self, records: dict[str, Record], chips: Chips) -> None:
        self._records = records
        self._chips = chips

    def get_instructions(self) -> list[Instruction]:
        insts = [self._records[name] for name in self._records["!instanceof"]["Inst"]]
        return sorted(map(self._read_instruction, insts), key=lambda inst: inst.name)

    def _follow(self, references: list[Record]) -> list[Record]:
        return [self._records[reference["def"]] for reference in references]

    def _read_instruction(self, inst: Record) -> Instruction:
        forms = [self._read_form(inst, form) for form in self._follow(inst["forms"])]
        if self._chips:
            forms = _name_chips(forms, self._chips)
        return Instruction(inst["name"], inst["!locs"][-1].partition(":")[0], tuple(forms))

    def _read_form(self, inst: Record, form: Record) -> Form:
        fields = tuple(map(_describe_field, self._follow(form["fields"])))
        needs = [feature["name"] for feature in self._follow(inst["needs"] + form["needs"])]
        return Form(
            variant=form["variant"],
            needs=tuple(dict.fromkeys(needs)),
            results=self._describe_values(form, "outputs"),
            operands=self._describe_values(form, "inputs"),
            fields=fields,
            flags=tuple(sorted({flag["def"] for flag in inst["flags"] + form["flags"]})),
            assembly=_shorten_assembly(form["assembly"], inst["name"], fields),
        )

    def _describe_values(self, form: Record, side: str) -> tuple[str, ...]:
        values = []
        for reference, name in form[side]["args"]:
            operand = self._records[reference["def"]]
            words = [self._describe_operand(operand)]
            if side == "outputs":
                ties = self._follow(form["ties"])
                words += [f"tied to `{tie['operand']}`" for tie in ties if tie["result"] == name]
                words += ["early clobber"] * (name in form["earlyClobbers"])
                words += ["optional"] * operand["optional"]
            values.append(f"`{name}` {', '.join(words)}")
        return tuple(values)

    def _describe_operand(self, operand: Record) -> str:
        choices = []
        if operand["banks"]:
            text = "/".join(bank["name"] for bank in self._follow(operand["banks"]))
            text += f" x {operand['units']}" if operand["units"] != 1 else ""
            text += f" at {operand['fixed']}" if operand["fixed"] >= 0 else ""
            text += f" below {operand['limit']}" if operand["limit"] else ""
            text += f" aligned {operand['align']}" if operand["align"] != 1 else ""
            choices.append(text)
        if operand["imm"]["def"] != "NoImm":
            choices.append(_describe_constants(self._records[operand["imm"]["def"]]))
        return " or ".join(choices)
