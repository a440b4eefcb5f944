// Elements are made here alone, and never of markup, so every text stays text.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (isShown(value)) element.setAttribute(name, value);
  }
  return put(element, children);
}

const isShown = (value) => value !== undefined && value !== null && value !== false;

function put(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isShown));
  return element;
}

/** `h("p.note", "Text")` or `h("a", { href }, "Text")`. */
function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  return filled(document.createElement(tag), { class: classes.join(" ") || null, ...attributes }, children);
}

const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const note = (...texts) => h("p.note", joined(texts.flat(), " "));
const joined = (items, between) => items.filter(Boolean).map((item, at) => [at ? between : null, item]);
const listed = (items) => items.map((item, at) => [at === 0 ? null : at < items.length - 1 ? ", " : " and ", item]);

const formats = [];

function fixed(value, digits = 0) {
  formats[digits] ??= new Intl.NumberFormat("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits, roundingMode: "halfEven" });
  return formats[digits].format(value);
}

const counted = (count, one, many = `${one}s`) => `${fixed(count)} ${count === 1 ? one : many}`;
const percent = (share, digits = 0) => `${fixed(100 * share, digits)}%`;
const period = ([first, last]) => (first === last ? `${first}` : `${first}–${last}`);
const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const sum = (values) => values.reduce((total, value) => total + value, 0);
const highest = (values) => values.reduce((most, value) => Math.max(most, value), -Infinity);

function ordinal(number) {
  const endings = { one: "st", two: "nd", few: "rd", other: "th" };
  return fixed(number) + endings[new Intl.PluralRules("en", { type: "ordinal" }).select(number)];
}

/** The sum of the values for each key, the largest first. */
function tally(pairs) {
  const totals = new Map();
  for (const [key, value] of pairs) totals.set(key, (totals.get(key) ?? 0) + value);
  return [...totals].sort((a, b) => b[1] - a[1]);
}

// What the reader has done to a view is kept with its entry in the history, so that Back restores it.
const recalled = (key) => history.state?.[key];
const remember = (key, value) => history.replaceState({ ...history.state, [key]: value }, "");
