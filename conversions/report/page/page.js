const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);
const lists = Object.fromEntries(
    ["live", "transfers", "source", "assembly"].map((id) => [id, new List(byId(id))]));
const charts = new Charts(byId("plot"), byId("map"), describePoint, selectInstruction);
for (const file of report.files)
  file.lines = file.text?.split(/\r?\n/);

// What is on show. `line` is a source, as the report writes them.
const view = {
  func: null,
  bank: null,
  instruction: 0,
  line: null,
  file: 0,
  kind: null,
  atPeak: true
};

const keyOf = (source) => (source ? `${source.file}:${source.line}` : "");
const isSelectedLine = (source) => source !== null && keyOf(source) === keyOf(view.line);
const plural = (count, word) => `${count.toLocaleString("en")} ${word}${count === 1 ? "" : "s"}`;

function placeOf(source) {
  return source ? `${report.files[source.file].name.split("/").at(-1)}:${source.line}` : "no line";
}

function textOf(source) {
  return report.files[source?.file]?.lines?.[source.line - 1]?.trim() ?? "";
}

function groupBy(items, getKey) {
  const groups = new Map();
  for (const item of items) {
    const key = getKey(item);
    if (!groups.has(key))
      groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

function swatch(source) {
  const node = element("span", "swatch");
  if (source !== undefined)
    node.style.background = colourOf(source);
  return node;
}

function button(text, isPressed, press) {
  const node = element("button", "", text);
  node.setAttribute("aria-pressed", isPressed);
  node.addEventListener("click", press);
  return node;
}

function listCounts(counts) {
  const used = Object.entries(counts).filter(([, count]) => count > 0);
  return used.sort((a, b) => b[1] - a[1]).map(([bank, count]) => `${count} ${bank}`).join(", ");
}

function showFigures() {
  const {registers, occupancy, spilled, stackBytes, dynamicStack, ldsBytes} = view.func;
  const figures = [["Registers", listCounts(registers) || "none"]];
  if (occupancy) {
    const limits = occupancy.resources.filter((resource) => resource.excess > 0);
    const list = (describe) => limits.map(describe).join(" and ");
    const spare = occupancy.resources[0];
    figures.push([
      limits.length ? `Occupancy, limited by ${list((own) => own.name)}` : "Occupancy",
      `${occupancy.waves} of ${occupancy.maxWaves} waves`
    ]);
    if (limits.length)
      figures.push(["One more wave needs", list((own) => `${own.excess} fewer ${own.unit}`)]);
    figures.push(["Free at this occupancy", `${spare.spare} ${spare.unit}`]);
  }
  figures.push(["Spilled units", listCounts(spilled) || "none"]);
  figures.push(["Stack", plural(stackBytes, "byte") + (dynamicStack ? " or more" : "")]);
  if (ldsBytes !== null)
    figures.push(["LDS", plural(ldsBytes, "byte")]);
  byId("figures").replaceChildren(...figures.map(([title, value]) => {
    const figure = element("div", "figure");
    figure.append(element("span", "quiet", title), element("b", "", value));
    return figure;
  }));
}

function describePoint(index, row) {
  const {func, bank} = view;
  const {text, source} = func.instructions[index];
  const before = bank.before ? `, ${bank.before[index]} before spilling` : "";
  const parts =
      [`${index}: ${text}`, placeOf(source), `${bank.after[index]} in registers${before}`];
  const span = row && findSpan(row, index);
  if (span && row.late)
    parts.push(`${row.name} was taken after allocation`);
  else if (span && span[2] === null)
    parts.push(`${row.name} holds an input`);
  else if (span)
    parts.push(`${row.name} holds a value from ${placeOf(func.instructions[span[2]].source)}`);
  byId("pointer").textContent = parts.join("   \u00b7   ");
}

// The lines whose values are in registers at the selected instruction, in the form of a peak's.
function findLiveLines() {
  const held = [];
  for (const row of view.bank.map) {
    const span = row.late ? undefined : findSpan(row, view.instruction);
    if (span)
      held.push({name: row.name, source: view.func.instructions[span[2]]?.source ?? null});
  }
  return [...groupBy(held, (own) => keyOf(own.source)).values()]
      .map((group) => (
               {source: group[0].source, units: group.length, names: group.map((own) => own.name)}))
      .sort((a, b) => b.units - a.units);
}

function showLive() {
  const peak = view.atPeak ? view.bank.peak : null;
  const lines = peak ? peak.lines : findLiveLines();
  byId("at-peak").disabled = !view.bank.peak;
  byId("at-peak").setAttribute("aria-pressed", peak !== null);
  byId("at-selection").setAttribute("aria-pressed", peak === null);
  byId("live-note").textContent = peak
                                      ? `${peak.units} ${view.bank.name} at ${placeOf(peak.source)}`
                                      : `instruction ${view.instruction}`;
  const listOps = (values) => [...groupBy(values, (value) => value.op)]
                                  .map(([op, group]) => `${group.length} \u00d7 ${op}`)
                                  .join(", ");
  lists.live.show(
      lines.length,
      (row, index) => {
        const {source, units, values, names} = lines[index];
        row.classList.toggle("related", isSelectedLine(source));
        row.append(swatch(source), element("span", "units", units),
                   element("span", "place", placeOf(source)), element("span", "", textOf(source)),
                   element("span", "quiet", values ? listOps(values) : names.join(" ")));
      },
      (index) => {
        if (peak)
          return selectLine(lines[index].source, lines[index].values[0].instruction);
        // Another instruction would have another list.
        view.line = lines[index].source;
        showSelection();
      },
      "None");
}

function showTransfers() {
  const all = view.func.transfers;
  const kinds = groupBy(all, (transfer) => transfer.kind);
  const shown = kinds.get(view.kind) ?? all;
  byId("kinds").replaceChildren(
      ...[...kinds].map(([kind, own]) => button(`${kind} ${own.length}`, kind === view.kind, () => {
                          view.kind = kind === view.kind ? null : kind;
                          showTransfers();
                        })));
  lists.transfers.show(shown.length, (row, index) => {
    const {kind, instruction, from, to, value, explanation} = shown[index];
    row.classList.toggle("selected", instruction === view.instruction);
    row.title = `${from ?? "a constant"} \u2192 ${to}: ${explanation}`;
    row.append(element("span", "number", instruction), element("span", "word", kind),
               element("span", "", kind === "spill" ? from : to),
               element("span", "place", `from ${placeOf(value)}`),
               element("span", "", explanation));
  }, (index) => selectInstruction(shown[index].instruction), "None");
}

function showFile(number) {
  view.file = number;
  byId("file").value = number;
  const file = report.files[number];
  lists.source.show(file?.lines?.length ?? 0,
                    (row, index) => {
                      const source = {file: number, line: index + 1};
                      const hasCode = view.byLine.has(keyOf(source));
                      row.classList.toggle("idle", !hasCode);
                      row.classList.toggle("selected", isSelectedLine(source));
                      row.append(element("span", "number", source.line),
                                 swatch(hasCode ? source : undefined),
                                 element("span", "", file.lines[index]));
                    },
                    (index) => selectLine({file: number, line: index + 1}),
                    file ? "The text of this file was not at hand."
                         : "The input has no lines: compile it with -g.");
}

function showAssembly() {
  const {instructions, transfers} = view.func;
  const notes = groupBy(transfers, (transfer) => transfer.instruction);
  byId("assembly-note").textContent = plural(instructions.length, "instruction");
  lists.assembly.show(instructions.length, (row, index) => {
    const {text, source, label} = instructions[index];
    const causes = new Set(notes.get(index)?.map((own) => `${own.kind}: ${own.cause}`));
    row.classList.toggle("selected", index === view.instruction);
    row.classList.toggle("related", isSelectedLine(source));
    row.title = placeOf(source);
    row.append(element("span", "number", index), swatch(source),
               element("span", "label", label ?? ""), element("span", "", text),
               element("span", "note", [...causes].join(", ")));
  }, selectInstruction);
}

function showSelection() {
  if (view.line && view.line.file !== view.file)
    showFile(view.line.file);
  if (view.line)
    lists.source.reveal(view.line.line - 1);
  lists.assembly.reveal(view.instruction);
  for (const list of Object.values(lists))
    list.draw();
  if (!view.bank)
    return;
  charts.select(view.instruction);
  describePoint(view.instruction);
}

function selectInstruction(index) {
  if (!view.func.instructions[index])
    return;
  view.instruction = index;
  view.line = view.func.instructions[index].source;
  if (view.bank && !view.atPeak)
    showLive();
  showSelection();
}

// Picking a line again goes on to its next instruction.
function selectLine(source, instruction) {
  const own = view.byLine.get(keyOf(source)) ?? [];
  const next = isSelectedLine(source) ? own.find((index) => index > view.instruction) : undefined;
  view.line = source;
  view.instruction = next ?? instruction ?? own[0] ?? view.instruction;
  if (view.bank && !view.atPeak)
    showLive();
  showSelection();
}

function showBank(bank) {
  view.bank = bank;
  byId("charts").hidden = byId("tables").hidden = !bank;
  charts.show(view.func, bank);
  if (!bank)
    return selectInstruction(0);
  byId("banks").replaceChildren(
      ...view.func.banks.map((own) => button(own.name, own === bank, () => showBank(own))));
  view.atPeak = bank.peak !== null;
  showLive();
  selectInstruction(bank.peak?.instruction ?? 0);
}

function showFunction(func) {
  Object.assign(view, {func, kind: null, line: null, instruction: 0});
  view.byLine =
      groupBy(func.instructions.keys(), (index) => keyOf(func.instructions[index].source));
  document.title = `${func.name} \u00b7 Lathe report`;
  showFigures();
  showFile(func.source?.file ?? 0);
  showAssembly();
  // The bank that is spilled most, or else the largest.
  const weigh = (bank) => (func.spilled[bank.name] ?? 0) * 1000 + bank.map.length;
  showBank(func.banks.toSorted((a, b) => weigh(b) - weigh(a))[0]);
  showTransfers();
}

function start() {
  byId("target").textContent = `${report.triple} ${report.cpu}`;
  if (report.functions.length === 0) {
    byId("empty").hidden = false;
    document.querySelector("main").hidden = true;
    return;
  }
  for (const [index, func] of report.functions.entries()) {
    const spills = listCounts(func.spilled) ? ", spills" : "";
    byId("function")
        .add(new Option(`${func.name}  (${listCounts(func.registers)}${spills})`, index));
  }
  for (const [index, file] of report.files.entries())
    byId("file").add(new Option(file.name, index));

  const on = (id, type, react) => byId(id).addEventListener(type, react);
  on("function", "change", (event) => showFunction(report.functions[event.target.value]));
  on("file", "change", (event) => showFile(Number(event.target.value)));
  on("whole", "click", () => charts.zoom(0, view.func.instructions.length));
  on("at-peak", "click", () => showBank(view.bank));
  on("at-selection", "click", () => {
    view.atPeak = false;
    showLive();
  });
  on("assembly", "keydown", (event) => {
    const step = {ArrowUp: -1, ArrowDown: 1}[event.key];
    if (!step)
      return;
    event.preventDefault();
    selectInstruction(view.instruction + step);
  });
  addEventListener("resize", showSelection);
  showFunction(report.functions[0]);
}

start();
