// Tables that sort, grow on request, say how many of their rows they show, and fold on a phone.

/**
 * A column has a `heading` and a `cell(row)`. It sorts by `value(row)`, if it has one. One column is the `main`
 * one. Where the page is narrow, each `minor` column moves into it.
 */
function table(key, rows, columns, { noun, first = 10, total = rows.length, isMarked = () => false, last } = {}) {
  const state = { shown: first, ...recalled(key) };
  const block = h("div.table", { "data-table": key });
  const classes = (column) => ["main", "minor", "text", "place"].filter((name) => column[name]).join(" ") || null;

  function change(changes, focused) {
    remember(key, Object.assign(state, changes));
    draw();
    block.querySelector(focused)?.focus({ preventScroll: true });
  }

  function heading(column, at) {
    const isSorted = state.by === at;
    const sort = () => change({ by: at, rising: isSorted ? !state.rising : Boolean(column.rising) }, "[aria-sort] button");
    const attributes = { scope: "col", class: classes(column), "aria-sort": isSorted && (state.rising ? "ascending" : "descending") };
    // A button does not print in a heading that repeats on each page.
    if (!column.value || rows.length < 2) return h("th", attributes, column.heading);
    return h("th", attributes, h("button", { onclick: sort }, column.heading), h("span.printed", column.heading));
  }

  function line(row) {
    const folded = columns.filter((column) => column.minor).map((column) => {
      const cell = column.cell(row);
      return isShown(cell) && h("span", `${column.heading}: `, h("b", cell));
    });
    const cells = columns.map((column) => h("td", { class: classes(column) }, column.cell(row), column.main && h("small.folded", folded)));
    return h("tr", { class: isMarked(row) && "marked" }, cells);
  }

  function sorted() {
    const value = columns[state.by]?.value;
    if (!value) return rows;
    const lacks = (row) => Number(!isShown(value(row)));
    const order = (a, b) => (typeof a === "string" && typeof b === "string" ? a.localeCompare(b) : a - b || 0);
    return rows.toSorted((a, b) => lacks(a) - lacks(b) || order(value(a), value(b)) * (state.rising ? 1 : -1));
  }

  function draw() {
    const shown = sorted().slice(0, state.shown);
    const more = Math.min(rows.length - shown.length, Math.max(40, state.shown));
    const order = columns[state.by] ? `, sorted by “${columns[state.by].heading}”` : "";
    const extent = shown.length < total ? `${fixed(shown.length)} of ${counted(total, ...noun)}` : counted(total, ...noun);
    put(
      block,
      h("table", h("thead", h("tr", columns.map(heading))), h("tbody", shown.map(line), last?.(shown))),
      h(
        "p.extent",
        h("span", { role: "status" }, extent + order),
        more > 0 && h("button.more", { onclick: () => change({ shown: state.shown + more }, ".more, .fewer") }, `Show ${more} more`),
        shown.length > first && h("button.fewer", { onclick: fewer }, "Show fewer"),
      ),
    );
  }

  function fewer() {
    change({ shown: first }, ".more");
    block.scrollIntoView({ block: "nearest" });
  }

  columns = columns.filter((column) => column && (!column.optional || rows.some((row) => isShown(column.cell(row)))));
  draw();
  return block;
}

const numbers = (heading, value, format = fixed, more = {}) => ({
  heading,
  value,
  cell: (row) => (isShown(value(row)) ? format(value(row), row) : null),
  minor: true,
  ...more,
});
const whole = (value) => fixed(value);
const counts = (heading, value, more) => numbers(heading, value, whole, more);
const texts = (heading, cell) => ({ heading, cell, text: true, minor: true, optional: true });
const withDetail = (main, ...details) => [main, h("small", joined(details, " · "))];
const named = (heading, cell, value = (row) => row.name) => ({ heading, cell, value, main: true, rising: true });

/** The same column for rows that hold its row, or refer to it. */
const through = (inner, column) =>
  column && { ...column, cell: (row) => column.cell(inner(row)), value: column.value && ((row) => column.value(inner(row))) };

const paperCell = (paper) => withDetail([link(paper), " ", marks(paper)], byline(paper), yearOf(paper));

const COLUMNS = {
  rank: () => ({ heading: "Rank", value: (row) => row.rank, cell: (row) => (hasPlace(row) ? fixed(row.rank) : "–"), place: true, rising: true }),
  range: () => ({ heading: "Likely rank", cell: (row) => (row.score ? rangeOf(row) : null), minor: true, optional: true }),
  score: () => numbers("Score", (row) => (row.rank ? row.score : null), (_, row) => h("strong", scoreOf(row)), { minor: false }),
  papers: () => counts("Papers", (row) => row.papers),
  recentRank: () => about.recentYears && counts(`Rank in ${period(about.recentYears)}`, (row) => row.recentRank, { rising: true }),
  paper: () => named("Paper", paperCell),
  author: () => named("Person", (row) => withDetail(link(row), row.organization?.name, activeYears(row))),
  organization: () => named("Organization", (row) => withDetail(link(row), country(row.country))),
  citations: () => counts("Citations", (row) => row.citations),
  ownCitations: () => counts("Self-citations", (row) => row.ownCitations),
};

const KINDS = {
  papers: { noun: ["paper"], columns: ["rank", "paper", "score", "range", "citations", "ownCitations"] },
  authors: { noun: ["person", "people"], columns: ["rank", "author", "score", "range", "papers", "recentRank"] },
  organizations: { noun: ["organization"], columns: ["rank", "organization", "score", "range", "papers", "recentRank"] },
};

function tableOf(kind, key, rows, options) {
  const { noun, columns } = KINDS[kind];
  return table(key, rows, columns.map((name) => COLUMNS[name]()), { noun, ...options });
}
