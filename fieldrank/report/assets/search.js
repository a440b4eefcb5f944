// Search over every row of the file, by names, titles, acronyms and DOIs.

const PLAIN_LETTERS = { ø: "o", ł: "l", đ: "d", ß: "ss", æ: "ae", œ: "oe", ı: "i" };
const SMALL_WORDS = new Set("a and at de del der des di du et for fur in la of the und".split(" "));
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

function wordsOf(text) {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/[øłđßæœı]/g, (letter) => PLAIN_LETTERS[letter]);
  return plain.match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** "HKUST" of "Hong Kong University of Science and Technology", and "UC" as in "UC Davis". */
function acronyms(name) {
  const initials = (text) => wordsOf(text).filter((word) => !SMALL_WORDS.has(word)).map((word) => word[0]).join("");
  return [name, ...name.split(/,| at /)].map(initials).filter((letters) => letters.length > 1);
}

const SEARCHED = {
  author: (row) => [row.name, row.orcid],
  organization: (row) => [row.name, ...acronyms(row.name), ...(row.otherNames ?? [])],
  topic: (row) => [row.label, ...row.terms, ...[...row.label.split(" and "), ...row.terms].flatMap(acronyms)],
  paper: (row) => [row.title, row.doi, row.year, ...(row.byline ?? [])],
};

function searchedText(row) {
  row.text ??= ` ${wordsOf(SEARCHED[row.type](row).join(" ")).join(" ")} ${row.type === "paper" ? [...row.authors, ...row.organizations].map(searchedText).join("") : ""}`;
  return row.text;
}

/** The rows in which each word of the query begins a word. A short word must be whole, as long as that finds any. */
function matching(rows, query) {
  const words = wordsOf(query.replace(/^\s*(https?:\/\/(dx\.)?doi\.org\/|doi:)/i, ""));
  const holding = (wholeUpTo) => {
    const sought = words.map((word) => (UNSPACED.test(word) ? word : word.length > 1 && word.length <= wholeUpTo ? ` ${word} ` : ` ${word}`));
    return words.length ? rows.filter((row) => sought.every((each) => searchedText(row).includes(each))) : [];
  };
  const isAcronym = /^\p{Lu}{2,}$/u.test(query.trim()), found = holding(isAcronym ? Infinity : 3);
  return found.length || (isAcronym && words[0].length <= 4) ? found : holding(0);
}

/** Sources often give only initials, so "Jane Doe" also finds "J. Doe". */
function matchingPeople(query) {
  const words = wordsOf(query), found = new Set(matching(data.authors, query));
  const [initial, family] = [` ${words[0]?.[0]} `, ` ${words.at(-1)} `];
  return data.authors.filter((row) => found.has(row) || (words.length > 1 && searchedText(row).startsWith(initial) && searchedText(row).endsWith(family)));
}

const searchAddress = (query) => `#search/${encodeURIComponent(query.toWellFormed())}`;

function searchPage(query) {
  const found = { organizations: matching(data.organizations, query), authors: matchingPeople(query), papers: matching(data.papers, query) };
  const topics = matching(data.topics, query), titles = { organizations: "Organizations", authors: "People", papers: "Papers" };
  const results = Object.entries(found).filter(([, rows]) => rows.length);
  const tallies = [...results.map(([kind, rows]) => counted(rows.length, ...KINDS[kind].noun)), topics.length > 0 && counted(topics.length, "topic")].filter(Boolean);
  const searched = Object.keys(titles).map((kind) => counted(about.counts[kind].held, ...KINDS[kind].noun));
  const lacking = Object.keys(titles).map(leftOut).filter(Boolean);
  return [
    heading("Search", `“${query.trim()}”`, h("span", { role: "status" }, tallies.length ? ["Found ", listed(tallies), "."] : "Nothing matches.")),
    topics.length > 0 && h("p", "Topics: ", joined(topics.map((topic) => link(topic)), ", ")),
    results.map(([kind, rows]) => [
      h("h2", titles[kind]),
      tableOf(kind, `found-${kind}`, rows, { first: kind === "papers" ? 50 : 10, noun: [`${KINDS[kind].noun[0]} that matches`, `${KINDS[kind].noun[1] ?? kind} that match`] }),
    ]),
    note(
      h("span", `The search covers ${lacking.length ? "" : "all "}`, listed(searched), ` of ${about.field ? "this field" : "the data"}, by name, acronym, title, year and DOI.`),
      lacking,
      about.field && "Someone with no paper in this field is not in the report.",
    ),
  ];
}
