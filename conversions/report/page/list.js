// Text from the report reaches the page only through textContent.
function element(tag, className = "", text = "") {
  const node = document.createElement(tag);
  node.className = className;
  node.textContent = text;
  return node;
}

// A list of any length, of which only the rows in view exist.
class List {
  static rowHeight = 18;

  constructor(box) {
    this.box = box;
    this.rows = box.appendChild(element("div", "rows"));
    this.count = 0;
    box.addEventListener("scroll", () => this.draw());
    box.addEventListener("click", (event) => {
      const row = event.target.closest(".row");
      if (row && this.count > 0 && getSelection().isCollapsed)
        this.pick(Number(row.dataset.index));
    });
  }

  // `fill` gets an empty row and its index, and `pick` the index of one that is clicked.
  show(count, fill, pick, whenEmpty = "") {
    Object.assign(this, {count, fill, pick, whenEmpty});
    this.rows.style.height = `${count * List.rowHeight}px`;
    this.box.scrollTop = 0;
    this.draw();
  }

  draw() {
    if (this.count === 0)
      return this.rows.replaceChildren(element("div", "row idle", this.whenEmpty));
    const top = this.box.scrollTop;
    const end = Math.min(this.count, (top + this.box.clientHeight) / List.rowHeight + 4);
    const rows = [];
    for (let index = Math.max(0, Math.floor(top / List.rowHeight) - 4); index < end; ++index) {
      const row = element("div", "row");
      row.dataset.index = index;
      row.style.top = `${index * List.rowHeight}px`;
      this.fill(row, index);
      rows.push(row);
    }
    this.rows.replaceChildren(...rows);
  }

  reveal(index) {
    const offset = index * List.rowHeight - this.box.scrollTop;
    if (offset < 0 || offset + List.rowHeight > this.box.clientHeight)
      this.box.scrollTop += offset - this.box.clientHeight / 2;
    this.draw();
  }
}
