// What the tests' expressions may use.
const all = selector => [...document.querySelectorAll(selector)];
const text = selector => document.querySelector(selector).textContent;
const texts = selector => all(selector).map(element => element.textContent);
const box = selector => document.querySelector(selector).getBoundingClientRect();
const middle = selector => [box(selector).x + box(selector).width / 2, box(selector).y + box(selector).height / 2];

// A cell is known by the colour of its corner, through the legend.
const symbol = (canvas, x, y) => {
  const [red, green, blue] = canvas.getContext("2d").getImageData(x, y, 1, 1).data;
  return all(".keys b").find(key => key.style.backgroundColor === `rgb(${red}, ${green}, ${blue})`).textContent;
};
const drawn = columns => {
  const canvas = document.querySelector("canvas.grid"), side = canvas.width / columns;
  const row = (_, y) => Array.from({ length: columns }, (_, x) => symbol(canvas, x * side + 1, y * side + 1)).join("");
  return Array.from({ length: canvas.height / side }, row).join("/");
};

// The side of the largest square of the map that has nothing but this symbol's colour, in pixels.
const largestBlock = wanted => {
  const canvas = document.querySelector("canvas.map"), { width, height } = canvas;
  const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
  const colour = all(".keys b").find(key => key.textContent === wanted).style.backgroundColor;
  const sides = new Uint16Array(width * height);
  for (let at = 0; at < sides.length; at++) {
    if (`rgb(${data[4 * at]}, ${data[4 * at + 1]}, ${data[4 * at + 2]})` !== colour) continue;
    sides[at] = 1 + (at > width && at % width ? Math.min(sides[at - 1], sides[at - width], sides[at - width - 1]) : 0);
  }
  return sides.reduce((a, b) => Math.max(a, b));
};

// Each edge of a drawn graph, by the numbers of the vertices at which it starts and ends.
const edges = () => {
  const vertexAt = ({ x, y }) =>
    all(".vertex").find(({ cx, cy, r }) => Math.hypot(cx.baseVal.value - x, cy.baseVal.value - y) < r.baseVal.value + 1);
  const ends = edge => [0, edge.getTotalLength()].map(length => vertexAt(edge.getPointAtLength(length)).nextSibling.textContent);
  return all(".edge").map(edge => ends(edge).join(" ")).sort();
};
