"""Writes instructions as Markdown.

Instructions with equal forms share an entry. In an entry, variants that differ only in a few words
of their assembly share a row.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

from tables import Field, Form, Instruction

PLACEHOLDERS = ("<T>", "<U>", "<V>")
# When all rows agree in one of these, it is said once, above the table.
SHARED_COLUMNS = ("Chips", "Needs", "Flags")


def _split_words(assembly: str) -> list[str]:
    """Words are at the odd positions. A `$name` is no word: it cannot be a placeholder."""
    return re.split(r"(?<![\w$])(?<!\$\{)(\w+)", assembly)


def _find_differences(forms: list[Form]) -> list[tuple[str, ...]]:
    """The distinct ways in which a word of the assembly varies over `forms`."""
    columns = zip(*(_split_words(form.assembly) for form in forms))
    return list(dict.fromkeys(column for column in columns if len(set(column)) > 1))


def _group_rows(forms: Iterable[Form]) -> list[list[Form]]:
    def get_shape(form: Form) -> Form:
        return replace(form, variant="", assembly="\0".join(_split_words(form.assembly)[::2]))

    rows: list[list[Form]] = []
    for form in forms:
        for row in rows:
            is_alike = get_shape(row[0]) == get_shape(form)
            if is_alike and len(_find_differences([*row, form])) <= len(PLACEHOLDERS):
                row.append(form)
                break
        else:
            rows.append([form])
    return rows


def _fold(row: list[Form]) -> tuple[str, str]:
    """Returns the row's variants, each with the words that it puts in, and its assembly."""
    differences = _find_differences(row)
    placeholders = dict(zip(differences, PLACEHOLDERS))
    columns = zip(*(_split_words(form.assembly) for form in row))
    assembly = "".join(placeholders.get(column, column[0]) for column in columns)
    variants = []
    for index, form in enumerate(row):
        words = ", ".join(difference[index] for difference in differences)
        keyword = f"`{form.variant}`" if form.variant else "plain"
        variants.append(f"{keyword} ({words})" if words not in ("", form.variant) else keyword)
    return ", ".join(variants), assembly


def _write_field(field: Field) -> str:
    return f"`{field.name}` {field.values}".rstrip()


def _write_table(rows: list[dict[str, str]]) -> str:
    lines = [list(rows[0]), ["---"] * len(rows[0]), *(list(row.values()) for row in rows)]
    return "\n".join(
        "| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines
    )


def _write_entry(names: list[str], forms: tuple[Form, ...], needs_title: str) -> list[str]:
    groups = _group_rows(forms)
    # A field that recurs unchanged has its values given once, below the table.
    uses = Counter(field for group in groups for field in group[0].fields)
    meanings = Counter(field.name for field in uses)
    recurring = [f for f, n in uses.items() if n > 1 and meanings[f.name] == 1 and f.values]

    rows = []
    for group in groups:
        form = group[0]
        variants, assembly = _fold(group)
        fields = [f"`{f.name}`" if f in recurring else _write_field(f) for f in form.fields]
        rows.append(
            {
                "Variant": variants if any(each.variant for each in forms) else "",
                needs_title: ", ".join(form.needs),
                "Results": "<br>".join(form.results),
                "Operands": "<br>".join(form.operands),
                "Fields": ", ".join(fields),
                "Flags": ", ".join(form.flags),
                "Assembly": f"`{assembly}`" if assembly else "none",
            }
        )

    facts = []
    for title in list(rows[0]):
        cells = {row[title] for row in rows}
        if cells == {""} or (len(cells) == 1 and title in SHARED_COLUMNS):
            facts += [f"{title}: {cell}." for cell in cells if cell]
            for row in rows:
                del row[title]
    others = f" and {len(names) - 1} more" if len(names) > 1 else ""
    return [
        f"### `{names[0]}`{others}",
        ", ".join(f"`{name}`" for name in names) if others else "",
        " ".join(facts),
        _write_table(rows),
        f"Fields: {'; '.join(map(_write_field, recurring))}." if recurring else "",
    ]


def write_instructions(dialect: str, instructions: list[Instruction], has_chips: bool) -> str:
    entries = defaultdict(list)
    for instruction in instructions:
        entries[instruction.forms].append(f"{dialect}.{instruction.name}")
    paragraphs = []
    for forms, names in entries.items():
        if not forms:
            raise ValueError(f"no chip has {', '.join(names)}")
        paragraphs += _write_entry(names, forms, "Chips" if has_chips else "Needs")
    return "\n\n".join(filter(None, paragraphs))
