// Charts are SVG whose looks lie in attributes, so that a saved one needs no style sheet.

const INK = "#1b2530", MUTED = "#5a6673", RULE = "#dde3e9", BLUE = "#2563a3", ORANGE = "#c9561a", PALE = "#a9c4e0";
const SERIES = [BLUE, "#1f8a70", "#8456b0", "#a07a12", "#b8437f", "#4aa3c7", "#6b7785", "#6f8f1f"];
const TRENDS = { growing: "#12866b", steady: "#3a70ad", shrinking: "#9c7a4f", "past its peak": "#858b93" };
const FONT = "Inter, 'Segoe UI', Helvetica, Arial, sans-serif";
const PRINTED_WIDTH = 700;

const ruler = document.createElement("canvas").getContext("2d");

function widthOf(text, size = 12, weight = 400) {
  ruler.font = `${weight} ${size}px ${FONT}`;
  return ruler.measureText(text).width;
}

/** The words in lines of at most this width. */
function wrapped(text, width, size, weight) {
  const lines = [];
  for (const word of text.split(" ")) {
    if (lines.length && widthOf(`${lines.at(-1)} ${word}`, size, weight) <= width) lines.push(`${lines.pop()} ${word}`);
    else lines.push(word);
  }
  return lines;
}

const label = (x, y, text, more) => svg("text", { x, y, fill: MUTED, ...more }, text);
const segment = (x1, y1, x2, y2, more) => svg("line", { x1, y1, x2, y2, stroke: RULE, ...more });
const scale = (from, to, start, end) => (value) => start + ((value - from) / (to - from || 1)) * (end - start);
const HALO = { stroke: "#fff", "stroke-width": 3, "stroke-linejoin": "round", "paint-order": "stroke" };
const MIDDLE = { "text-anchor": "middle" }, END = { "text-anchor": "end" };

function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return [1, 2, 5, 10].map((factor) => factor * power).find((step) => step >= least);
}

/** Round levels from 0 to at least `most`. */
function levels(most, smallestStep) {
  const step = roundStep(Math.max(most / 4, smallestStep));
  return Array.from({ length: Math.max(Math.ceil(most / step), 1) + 1 }, (_, at) => at * step);
}

function yearAxis(first, last, x, y) {
  const step = roundStep(Math.max(1, 42 / (x(first + 1) - x(first))));
  const years = Array.from({ length: last - first + 1 }, (_, at) => first + at).filter((year) => year % step === 0);
  return years.map((year) => label(x(year), y, `${year}`, MIDDLE));
}

const grid = (values, y, left, right, format) =>
  values.map((value) => [segment(left, y(value), right, y(value)), label(left - 6, y(value) + 4, format(value), END)]);

/** Keys of a colour and a text, in as many lines as they need. Gives them and their height. */
function legend(keys, width, top) {
  let [x, y] = [0, top];
  const drawn = keys.map(([colour, text, symbol]) => {
    const lines = wrapped(text, width - 20), length = highest(lines.map((line) => widthOf(line))) + 34;
    if (x && x + length - 16 > width) [x, y] = [0, y + 19];
    const key = [
      svg("circle", { cx: x + 6, cy: y + 9, r: 5, fill: colour, ...symbol }),
      lines.map((line, at) => label(x + 17, y + 13 + 15 * at, line, { fill: INK })),
    ];
    [x, y] = lines.length > 1 ? [width, y + 15 * (lines.length - 1)] : [x + length, y];
    return key;
  });
  return [drawn, keys.length ? y - top + 22 : 0];
}

const picture = (width, height, ...children) =>
  svg("svg", { viewBox: `0 0 ${width} ${height}`, "font-family": FONT, "font-size": 12, role: "img" }, children);

/** `draw(width)` gives the picture, and is called again whenever the width changes. */
function figure(title, draw, ...below) {
  const frame = h("div.frame");
  let drawnAt;
  frame.redraw = (width = frame.clientWidth) => {
    if (!width || width === drawnAt) return;
    put(frame, draw((drawnAt = width))).firstChild.setAttribute("aria-label", title);
  };
  const saving = h("button", { onclick: () => save(frame.firstChild, title), "aria-label": `Save as SVG: ${title}` }, "Save as SVG");
  return h("figure", h("figcaption", h("h3", title), saving), frame, below);
}

function drawFigures(width) {
  for (const frame of document.querySelectorAll(".frame")) frame.redraw(width);
}

function save(drawn, title) {
  const { width, height } = drawn.viewBox.baseVal, margin = 16;
  const lines = wrapped(title, width, 15, 600), top = margin + 20 * lines.length + 8;
  const copy = drawn.cloneNode(true);
  for (const name of ["class", "style", "tabindex"]) copy.removeAttribute(name);
  const [outerWidth, outerHeight] = [width + 2 * margin, height + top + margin];
  const file = svg(
    "svg",
    { width: outerWidth, height: outerHeight, viewBox: `0 0 ${outerWidth} ${outerHeight}`, "font-family": FONT },
    svg("rect", { width: outerWidth, height: outerHeight, fill: "#fff" }),
    lines.map((line, at) => label(margin, margin + 14 + 20 * at, line, { fill: INK, "font-size": 15, "font-weight": 600 })),
    filled(copy, { x: margin, y: top, width, height }, [...copy.childNodes]),
  );
  const text = new XMLSerializer().serializeToString(file).replace(/[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g, " ");
  const href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
  h("a", { href, download: `${title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "").slice(0, 80)}.svg` }).click();
}

/** Bars of `[year, count]` pairs. `part` is drawn paler at the top of each, and `keys` name the two. */
function yearChart(title, pairs, part = [], keys = []) {
  const [all, pale] = [pairs, part].map((each) => new Map(tally(each)));
  const undated = all.get(0);
  all.delete(0);
  if (!all.size) return null;
  const last = Math.max(...all.keys(), about.present ?? 0), first = Math.min(...all.keys(), last - 4);
  const draw = (width) => {
    const values = levels(highest([...all.values()]), 1), left = widthOf(fixed(values.at(-1))) + 10;
    const x = scale(first - 0.5, last + 0.5, left, width - 12), y = scale(0, values.at(-1), 150, 16);
    const across = Math.min(0.8 * (x(1) - x(0)), 44);
    const bar = (year, low, high, fill) => svg("rect", { x: x(year) - across / 2, width: across, y: y(high), height: y(low) - y(high), fill });
    const bars = [...all].map(([year, count]) => [
      bar(year, 0, count, BLUE),
      pale.has(year) && bar(year, count - pale.get(year), count, PALE),
      widthOf(`${count}`, 10) < across + 3 && label(x(year), y(count) - 4, `${count}`, { ...MIDDLE, "font-size": 10 }),
    ]);
    const [drawnKeys, height] = legend(pale.size ? [[BLUE, keys[0]], [PALE, keys[1]]] : [], width, 176);
    return picture(width, 176 + height, grid(values, y, left, width, whole), bars, yearAxis(first, last, x, 167), drawnKeys);
  };
  return figure(title, draw, undated && note(`${fixed(undated)} without a year are not drawn.`));
}

/** A line for each of `series`, which have a `name`, a `colour` and a share for each step. A step is some lines of text. */
function lineChart(width, steps, series) {
  const values = levels(highest(series.flatMap((each) => each.shares)), 0.01), left = 38;
  const x = scale(-0.5, steps.length - 0.5, left, width), y = scale(0, values.at(-1), 230, 10);
  const size = width / steps.length < 70 ? 10 : 12;
  const lines = series.map(({ shares, colour, isBold }) => [
    svg("polyline", { points: shares.map((share, at) => `${x(at)},${y(share)}`).join(" "), fill: "none", stroke: colour, "stroke-width": isBold ? 3.5 : 1.8 }),
    shares.map((share, at) => svg("circle", { cx: x(at), cy: y(share), r: isBold ? 4.5 : 3, fill: colour })),
  ]);
  const axis = steps.map((lines, at) => lines.map((text, row) => label(x(at), 248 + 14 * row, text, { ...MIDDLE, "font-size": size, fill: row ? MUTED : INK })));
  const [keys, height] = legend(series.map(({ colour, name }) => [colour, name]), width, 288);
  return picture(width, 288 + height, grid(values, y, left, width, (value) => percent(value)), lines, axis, keys);
}

/** A dot and its range for each row, around a line at 1. */
function rangeChart(width, rows) {
  const values = levels(Math.max(1.5, highest(rows.map((row) => row.high ?? row.value))), 0.25);
  const isNarrow = width < 620, left = isNarrow ? 8 : Math.min(320, highest(rows.map((row) => widthOf(row.name, 12, 600))) + 20);
  const x = scale(0, values.at(-1), left, width - 14);
  let bottom = 20;
  const drawn = rows.map(({ name, value, low, high, colour }) => {
    const lines = wrapped(name, isNarrow ? width : left - 16, 12, 600), top = bottom;
    bottom += 14 * lines.length + (isNarrow ? 32 : 20);
    const y = isNarrow ? bottom - 12 : (top + bottom) / 2 + 4;
    return [
      lines.map((line, at) => label(0, top + (isNarrow ? 14 : 25) + 14 * at, line, { fill: INK, "font-weight": colour === ORANGE ? 600 : 400, ...HALO })),
      isShown(low) && segment(x(low), y, x(high), y, { stroke: colour, "stroke-width": 5, "stroke-opacity": 0.3, "stroke-linecap": "round" }),
      svg("circle", { cx: x(value), cy: y, r: 5, fill: colour }),
      label(x(value), y - 8, fixed(value, 2), { ...MIDDLE, "font-size": 11, fill: INK, ...HALO }),
    ];
  });
  const axis = values.map((value) => [segment(x(value), 18, x(value), bottom + 4), label(x(value), bottom + 18, `${value}`, MIDDLE)]);
  return picture(width, bottom + 24, axis, segment(x(1), 18, x(1), bottom + 4, { stroke: MUTED }), label(x(1), 12, "average", MIDDLE), drawn);
}
