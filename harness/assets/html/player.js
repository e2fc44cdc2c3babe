// Draws each story, with a slider over its frames. A large grid gets a map, and a lens that moves over it.

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
// A cell's colour and its symbol's. They are the same in light and dark, as on a map.
const TINTS = {
  plain: ["#e6eaee", "#59636f"], blue: ["#3f76c0", "#dbe9ff"], cyan: ["#86dcec", "#0b4650"],
  green: ["#a9d9b0", "#1d5a2a"], "bright-green": ["#1f8f42", "#ffffff"],
  red: ["#efb4b0", "#7c2019"], "bright-red": ["#d8372d", "#ffffff"],
  yellow: ["#ffd23f", "#4d3a00"], magenta: ["#9a2fc0", "#ffffff"],
};
const WHOLE = { rows: 50, columns: 70 };
const LENS_CELLS = 25;
// In CSS pixels: a cell's side, the width that a whole grid aims at, and a map's sides.
const SIDE = { least: 14, inLens: 17, most: 44 };
const GRID_PIXELS = 440;
const MAP_PIXELS = { least: 32, most: 560 };
// What a section's padding and border take of the page's width.
const MARGIN_PIXELS = { wide: 70, narrow: 46 };
const NARROW = "(max-width: 600px)";
// A mark is this many pixels wide for each unit of its weight.
const MARK_PIXELS = 3;
// More marks than this for each cell of the longer side show by themselves, and thicker they would hide the ground.
const MARKS_TO_A_SIDE = 8;
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

// The inverse of `pack` in report/html/player.rs.
function unpack(story) {
  const life = new Uint8Array(story.rows * story.columns), time = new Uint16Array(life.length);
  const values = new Uint8Array(128);
  [...DIGITS].forEach((digit, value) => { values[digit.charCodeAt(0)] = value; });
  let cell = 0, now = 0, number = 0, scale = 1, change;
  for (let place = 0; place < story.cells.length; place++) {
    const value = values[story.cells.charCodeAt(place)];
    number += (value % 32) * scale;
    scale *= 32;
    if (value >= 32) continue;
    if (number % 2 === 0) change = story.changes[number / 2];
    for (let count = number % 2 ? (number - 1) / 2 : 1; count > 0; count--, cell++) {
      life[cell] = change[0];
      time[cell] = now += change[1];
    }
    number = 0;
    scale = 1;
  }
  return { life, time };
}

// The look of every cell in one frame.
function frame(story, { life, time }, now) {
  const isLast = now === story.captions.length - 1;
  const looks = Uint8Array.from(story.lives.flatMap(({ before, at, after, last }) =>
    [before, at, after].map(look => (isLast && last !== null ? last : look))));
  const lookOf = new Uint8Array(life.length);
  for (let cell = 0; cell < life.length; cell++) lookOf[cell] = looks[3 * life[cell] + (now >= time[cell]) + (now > time[cell])];
  return lookOf;
}

// A canvas that is sharp on any screen, and a pen that counts in CSS pixels.
function sized(canvas, width, height) {
  const ratio = Math.ceil(window.devicePixelRatio || 1);
  Object.assign(canvas, { width: width * ratio, height: height * ratio });
  canvas.style.width = `${width}px`;
  const pen = canvas.getContext("2d");
  pen.scale(ratio, ratio);
  return pen;
}

function drawCells(canvas, story, lookOf, { top, left, rows, columns, side }) {
  const pen = sized(canvas, columns * side, rows * side);
  Object.assign(pen, { font: `bold ${Math.round(side * 0.62)}px monospace`, textAlign: "center", textBaseline: "middle" });
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const look = story.looks[lookOf[(top + row) * story.columns + left + column]];
      pen.fillStyle = TINTS[look.tint][0];
      pen.fillRect(column * side + 0.5, row * side + 0.5, side - 1, side - 1);
      pen.fillStyle = TINTS[look.tint][1];
      pen.fillText(look.symbol, (column + 0.5) * side, (row + 0.55) * side);
    }
  }
}

// How one side of a grid lies on the map: so many cells are averaged into a spot, which is so many pixels long.
// Both are whole numbers. Any other scale beats against a regular pattern, and shows blocks that are not there.
function mapScale(cells, longer, room) {
  const scaled = (length, pixels) => {
    const group = Math.ceil(length / pixels), zoom = Math.max(1, Math.floor(pixels / length));
    const spots = Math.ceil(cells / group);
    return { group, zoom, spots, pixels: spots * zoom };
  };
  const even = scaled(longer, room);
  return even.pixels >= MAP_PIXELS.least ? even : scaled(cells, MAP_PIXELS.least);
}

// Each spot has the mean colour of its cells.
function averaged({ rows, columns, looks }, lookOf, down, across) {
  const [reds, greens, blues] = [1, 3, 5].map(at => Uint8Array.from(looks, look => parseInt(TINTS[look.tint][0].slice(at, at + 2), 16)));
  const image = new ImageData(across.spots, down.spots), { data } = image;
  for (let top = 0, at = 0; top < rows; top += down.group) {
    for (let left = 0; left < columns; left += across.group) {
      const high = Math.min(down.group, rows - top), wide = Math.min(across.group, columns - left);
      let red = 0, green = 0, blue = 0;
      for (let row = top; row < top + high; row++) {
        for (let cell = row * columns + left, end = cell + wide; cell < end; cell++) {
          red += reds[lookOf[cell]];
          green += greens[lookOf[cell]];
          blue += blues[lookOf[cell]];
        }
      }
      data[at++] = red / (high * wide);
      data[at++] = green / (high * wide);
      data[at++] = blue / (high * wide);
      data[at++] = 255;
    }
  }
  const canvas = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

// The few cells that matter most are drawn over the ground, so that a swan or a thin route survives the scale.
function drawMarks(pen, { rows, columns, looks }, lookOf, high, wide) {
  const most = MARKS_TO_A_SIDE * Math.max(rows, columns), marks = looks.map(() => []);
  const weights = Uint8Array.from(looks, look => look.weight);
  for (let cell = 0; cell < rows * columns; cell++) {
    const look = lookOf[cell];
    if (weights[look] > 0 && marks[look].length <= most) marks[look].push(cell);
  }
  for (const look of [...looks.keys()].sort((a, b) => weights[a] - weights[b])) {
    if (marks[look].length > most) continue;
    const [w, h] = [wide, high].map(side => Math.max(side, MARK_PIXELS * weights[look]));
    pen.fillStyle = TINTS[looks[look].tint][0];
    for (const cell of marks[look]) {
      pen.fillRect(((cell % columns) + 0.5) * wide - w / 2, (Math.floor(cell / columns) + 0.5) * high - h / 2, w, h);
    }
  }
}

// The whole of a large grid, with a frame around what the lens shows. `aim` is told of the cell under a pressed pointer.
function addMap(views, story, room, aim) {
  const { rows, columns } = story, longer = Math.max(rows, columns);
  const [down, across] = [rows, columns].map(cells => mapScale(cells, longer, Math.min(room, MAP_PIXELS.most)));
  const box = add(views, "div"), whole = add(box, "div", { className: "whole" });
  const canvas = add(whole, "canvas", { className: "map", role: "img", ariaLabel: "map" });
  const frame = add(whole, "div", { className: "lens" });
  const averaging = down.group * across.group > 1 ? `, with ${down.group} x ${across.group} cells averaged to a dot` : "";
  add(box, "p", { className: "quiet", textContent: `all ${rows} x ${columns}${averaging}` });
  // The last spot of a side may have fewer cells than the others.
  const [height, width] = [down, across].map(side => side.spots * side.group);
  for (const name of ["pointerdown", "pointermove"]) {
    canvas.addEventListener(name, ({ buttons, offsetX, offsetY }) => {
      if (buttons & 1) aim((offsetY / canvas.clientHeight) * height, (offsetX / canvas.clientWidth) * width);
    });
  }
  return {
    draw(lookOf) {
      const pen = sized(canvas, across.pixels, down.pixels);
      pen.imageSmoothingEnabled = false;
      pen.drawImage(averaged(story, lookOf, down, across), 0, 0, across.pixels, down.pixels);
      drawMarks(pen, story, lookOf, down.zoom / down.group, across.zoom / across.group);
    },
    show(lens) {
      const share = (cells, all) => `${(100 * cells) / all}%`;
      Object.assign(frame.style, {
        top: share(lens.top, height), height: share(lens.rows, height),
        left: share(lens.left, width), width: share(lens.columns, width),
      });
    },
  };
}

function addLegend(figure, story) {
  const keys = add(figure, "ul", { className: "keys" });
  for (const { symbol, name, tint } of story.looks) {
    const key = add(keys, "li");
    Object.assign(add(key, "b", { textContent: symbol }).style, { background: TINTS[tint][0], color: TINTS[tint][1] });
    key.append(name);
  }
}

// The cells that are drawn one by one, and the side of each: all of them, if they fit.
function lensFor({ rows, columns }, room) {
  if (rows <= WHOLE.rows && columns <= Math.min(WHOLE.columns, room / SIDE.least)) {
    const side = Math.floor(Math.min(SIDE.most, GRID_PIXELS / Math.max(rows, columns), room / columns));
    return { top: 0, left: 0, rows, columns, side: Math.max(SIDE.least, side) };
  }
  const fitting = Math.min(LENS_CELLS, Math.max(1, Math.floor(room / SIDE.inLens)));
  return { top: 0, left: 0, rows: Math.min(rows, fitting), columns: Math.min(columns, fitting), side: SIDE.inLens };
}

// Where a key takes the lens's top left corner, if it takes it anywhere.
function destination({ key, shiftKey, altKey, ctrlKey, metaKey }, lens) {
  // Alt with an arrow is the browser's Back.
  if (altKey || ctrlKey || metaKey) return null;
  if (key === "Home") return [0, 0];
  if (key === "End") return [Infinity, Infinity];
  if (!(key in ARROWS)) return null;
  const [down, right] = ARROWS[key];
  return [lens.top + down * (shiftKey ? lens.rows : 1), lens.left + right * (shiftKey ? lens.columns : 1)];
}

function play(figure) {
  const story = dataIn(figure), cells = unpack(story);
  const { rows, columns } = story, last = story.captions.length - 1;
  // A figure that is folded away has no width of its own yet.
  const room = document.querySelector("main").clientWidth - MARGIN_PIXELS[matchMedia(NARROW).matches ? "narrow" : "wide"];
  const lens = lensFor(story, room);
  const controls = add(figure, "div", { className: "controls" });
  // After Back a browser would put the slider where it was, and tell nobody.
  const slider = add(controls, "input", {
    type: "range", autocomplete: "off", min: 0, max: last, value: last, hidden: last === 0, ariaLabel: story.unit,
  });
  const caption = add(controls, "output"), views = add(figure, "div", { className: "views" });
  const map = lens.rows < rows || lens.columns < columns ? addMap(views, story, room, aim) : null;
  const box = add(views, "div"), canvas = add(box, "canvas", { className: "grid", role: "img", ariaLabel: "grid" });
  const place = add(box, "p", { className: "quiet place", ariaLive: "polite" });
  let lookOf;

  function move(top, left) {
    lens.top = Math.max(0, Math.min(rows - lens.rows, top));
    lens.left = Math.max(0, Math.min(columns - lens.columns, left));
    drawCells(canvas, story, lookOf, lens);
    if (!map) return;
    map.show(lens);
    place.textContent = `rows ${lens.top + 1} to ${lens.top + lens.rows}, columns ${lens.left + 1} to ${lens.left + lens.columns}`;
  }
  function aim(row, column) {
    move(Math.floor(row) - (lens.rows >> 1), Math.floor(column) - (lens.columns >> 1));
  }
  function draw() {
    const now = slider.valueAsNumber;
    lookOf = frame(story, cells, now);
    caption.textContent = `${story.unit} ${now} of ${last}: ${story.captions[now]}`;
    map?.draw(lookOf);
    move(lens.top, lens.left);
  }
  slider.addEventListener("input", draw);
  if (map) {
    const help = "Click the map, or Tab to it. The arrow keys move by a cell, and with Shift by a view; Home and End go to the corners.";
    Object.assign(views, { tabIndex: 0, role: "group", ariaLabel: help });
    add(figure, "p", { className: "quiet", textContent: help });
    views.addEventListener("keydown", event => {
      const corner = destination(event, lens);
      if (!corner) return;
      event.preventDefault();
      move(...corner);
    });
  }
  addLegend(figure, story);
  draw();
  aim(story.focus / columns, story.focus % columns);
}

document.querySelectorAll(".story").forEach(play);
