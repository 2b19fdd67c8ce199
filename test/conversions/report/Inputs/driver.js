// What a user can do to the page, and see of it.
const find = (selector) => document.querySelector(selector);
const findAll = (selector) => [...document.querySelectorAll(selector)];
const read =
    (node) => [...node.children].map((child) => child.textContent).join(" ") || node.textContent;
const press = (selector, text) =>
    findAll(selector).find((node) => node.textContent.includes(text)).click();

// Presses at one share of a canvas's width, and lets go at another.
function drag(id, from, to) {
  const box = find(id).getBoundingClientRect();
  for (const [type, share] of [["pointerdown", from], ["pointermove", to], ["pointerup", to]])
    find(id).dispatchEvent(new PointerEvent(
        type, {clientX: box.left + share * box.width, clientY: box.top + box.height / 2}));
}

function countColours(id) {
  const canvas = find(id);
  const pixels = canvas.getContext("2d").getImageData(60, 0, canvas.width - 80, canvas.height);
  const counts = new Map();
  for (const pixel of new Uint32Array(pixels.data.buffer))
    counts.set(pixel, (counts.get(pixel) ?? 0) + 1);
  return [...counts].filter(([pixel, count]) => pixel !== 0 && count > 2000).length;
}
