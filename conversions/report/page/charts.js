// Each source line has one colour everywhere. Neighbouring lines lie a golden angle apart.
function colourOf(source) {
  return source ? `hsl(${(source.line * 137.5 + source.file * 53) % 360} 55% 58%)` : "#98a0ae";
}

// The span of a row of the map that covers an instruction.
function findSpan(row, index) {
  return row.spans.find(([first, last]) => first <= index && index <= last);
}

// The plot of pressure and the map of registers, which show the same range of instructions.
class Charts {
  static left = 52;
  static right = 10;

  // `point` gets the instruction and the map's row under the pointer, and `pick` one that is
  // clicked.
  constructor(plot, map, point, pick) {
    Object.assign(this, {plot, map, pictures: new Map()});
    for (const canvas of [plot, map]) {
      canvas.addEventListener("pointerdown", (event) => {
        this.drag = {from: event.offsetX, to: event.offsetX};
        if (event.isTrusted)
          canvas.setPointerCapture(event.pointerId);
      });
      canvas.addEventListener("pointermove", (event) => {
        point(this.indexAt(event.offsetX), canvas === map ? this.rowAt(event.offsetY) : undefined);
        if (!this.drag)
          return;
        this.drag.to = event.offsetX;
        this.draw();
      });
      canvas.addEventListener("pointerup", (event) => {
        if (!this.drag)
          return;
        const ends = [this.drag.from, event.offsetX].sort((a, b) => a - b);
        this.drag = undefined;
        if (ends[1] - ends[0] < 5)
          pick(this.indexAt(event.offsetX));
        else
          this.zoom(this.indexAt(ends[0]), this.indexAt(ends[1]) + 1);
      });
      canvas.addEventListener("pointercancel", () => (this.drag = undefined));
    }
  }

  show(func, bank) {
    if (func !== this.func)
      [this.start, this.end] = [0, func.instructions.length];
    Object.assign(this, {func, bank});
  }

  zoom(start, end) {
    Object.assign(this, {start, end});
    this.draw();
  }

  select(index) {
    this.selected = index;
    if (index < this.start || index >= this.end) {
      const size = this.end - this.start;
      this.start = Math.max(0, Math.min(index - (size >> 1), this.func.instructions.length - size));
      this.end = this.start + size;
    }
    this.draw();
  }

  xOf(index) {
    const share = (index - this.start) / (this.end - this.start);
    return Charts.left + Math.max(0, Math.min(share, 1)) * this.width;
  }

  indexAt(x) {
    const index = this.start + ((x - Charts.left) / this.width) * (this.end - this.start);
    return Math.max(this.start, Math.min(Math.floor(index), this.end - 1));
  }

  rowAt(y) {
    const unit = Math.floor((this.map.clientHeight - 4 - y) / this.rowHeight);
    return this.bank.map.find((row) => row.unit === unit);
  }

  draw() {
    if (!this.bank || this.plot.clientWidth === 0)
      return;
    this.width = this.plot.clientWidth - Charts.left - Charts.right;
    const style = getComputedStyle(this.plot);
    this.colour = (name) => style.getPropertyValue(`--${name}`);
    this.paint(this.plot, this.drawPlot);
    this.paint(this.map, this.drawMap);
  }

  // The contents take long to draw, and stay as they are while the selection moves.
  getPicture(canvas, drawContents) {
    const key = [this.bank, this.start, this.end, canvas.width, this.colour("text")];
    const known = this.pictures.get(canvas);
    if (known?.key.every((part, index) => part === key[index]))
      return known.picture;
    const picture = new OffscreenCanvas(canvas.width, canvas.height);
    const pen = picture.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "11px system-ui, sans-serif";
    pen.textBaseline = "middle";
    drawContents.call(this, pen, canvas.clientHeight);
    this.pictures.set(canvas, {key, picture});
    return picture;
  }

  paint(canvas, drawContents) {
    const height = canvas.clientHeight;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const pen = canvas.getContext("2d");
    pen.drawImage(this.getPicture(canvas, drawContents), 0, 0);
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.fillStyle = this.colour("text");
    if (this.selected >= this.start && this.selected < this.end)
      pen.fillRect(this.xOf(this.selected + 0.5) - 0.5, 0, 1, height);
    pen.globalAlpha = 0.15;
    if (this.drag)
      pen.fillRect(this.drag.from, 0, this.drag.to - this.drag.from, height);
  }

  // Fills the columns of the instructions from `first` to `last`, at least a pixel wide.
  fillRange(pen, first, last, y, height) {
    if (last < this.start || first >= this.end)
      return;
    const x = this.xOf(first);
    pen.fillRect(x, y, Math.max(this.xOf(last + 1) - x, 1), height);
  }

  write(pen, text, x, y, align, colour = "quiet") {
    pen.fillStyle = this.colour(colour);
    pen.textAlign = align;
    pen.fillText(text, x, y);
  }

  drawPlot(pen, height) {
    const {func, bank} = this;
    const most = (values) => values.reduce((a, b) => Math.max(a, b), 1);
    const peak = Math.max(most(bank.before ?? []), most(bank.after));
    // A budget far above the code would flatten it.
    const ceiling = bank.budget <= 3 * peak ? Math.max(peak, bank.budget) : peak;
    const top = 28;
    const bottom = height - 26;
    const yOf = (units) => bottom - (units / ceiling) * (bottom - top);

    for (const units of ticks(0, ceiling, 4)) {
      pen.fillStyle = this.colour("rule");
      pen.fillRect(Charts.left, Math.round(yOf(units)), this.width, 1);
      this.write(pen, units, Charts.left - 6, yOf(units), "right");
    }
    for (const index of ticks(this.start, this.end - 1, this.width / 110))
      this.write(pen, index, this.xOf(index + 0.5), height - 8, "center");

    // Each pixel shows the highest of its instructions.
    for (const [name, values] of [["before", bank.before], ["after", bank.after]]) {
      pen.fillStyle = this.colour(name);
      for (let x = Charts.left; values && x < Charts.left + this.width; ++x) {
        const y = yOf(values.slice(this.indexAt(x), this.indexAt(x + 1) + 1)
                          .reduce((a, b) => Math.max(a, b)));
        pen.fillRect(x, y, 1, bottom - y);
      }
    }

    pen.fillStyle = this.colour("loop");
    const depth = most(func.loops.map((loop) => loop.depth));
    for (const loop of func.loops)
      this.fillRange(pen, loop.first, loop.last, 3 + (loop.depth - 1) * Math.min(5, 12 / depth), 3);
    pen.fillStyle = this.colour("spill");
    for (const {kind, instruction, bank: name} of func.transfers)
      if (name === bank.name && (kind === "spill" || kind === "reload"))
        this.fillRange(pen, instruction, instruction, bottom + 2, 6);

    const isShown = bank.budget <= ceiling;
    const withheld = bank.withheld ? `, and ${bank.withheld} for spill code` : "";
    pen.fillStyle = this.colour("budget");
    if (isShown)
      pen.fillRect(Charts.left, yOf(bank.budget) - 1, this.width, 2);
    this.write(pen, `budget ${bank.budget}${withheld}${isShown ? "" : " \u2191"}`,
               Charts.left + this.width, (isShown ? yOf(bank.budget) : top) - 8, "right", "budget");
  }

  drawMap(pen, height) {
    const {func, bank} = this;
    const count = bank.map.at(-1).unit + 1;
    this.rowHeight = (height - 8) / count;
    const size = this.rowHeight > 5 ? this.rowHeight - 1 : this.rowHeight + 0.3;
    let labelled = Infinity;
    for (const row of bank.map) {
      const y = height - 4 - (row.unit + 1) * this.rowHeight;
      if (labelled - y >= 14) {
        this.write(pen, row.name, Charts.left - 6, y + this.rowHeight / 2, "right");
        labelled = y;
      }
      // Many spans share a pixel in a long function.
      let painted = -1;
      for (const [first, last, definition] of row.spans) {
        const edge = Math.floor(this.xOf(last + 1));
        if (edge === painted || last < this.start)
          continue;
        painted = edge;
        pen.fillStyle =
            row.late ? this.colour("rule") : colourOf(func.instructions[definition]?.source);
        this.fillRange(pen, first, last, y, size);
      }
    }
  }
}

// About `count` round whole numbers from `first` to `last`.
function ticks(first, last, count) {
  const rough = Math.max((last - first) / count, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const values = [];
  for (let value = Math.ceil(first / step) * step; value <= last; value += step)
    values.push(value);
  return values;
}
