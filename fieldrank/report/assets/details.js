// The page of one paper, person, organization or topic.

const tile = (value, words) => h("div", h("dd", value), h("dt", words));
const heading = (kind, title, ...lines) => [h("p.kicker", kind), h("h1", { tabindex: -1 }, title), lines.filter(Boolean).map((line) => h("p.line", line))];
const outside = (href, text) => h("a", { href, rel: "noreferrer" }, text);
const part = (value) => fixed(value, about.wholeScores && value % 1 === 0 ? 0 : about.decimals + 1);

function standingTiles(row, kind) {
  const among = `of ${counted(about.counts[kind].ranked, ...KINDS[kind].noun)}`;
  const likely = row.range && row.range !== `${row.rank}` ? `; likely ${rangeOf(row)}` : "";
  return row.rank && [tile(scoreOf(row), "score"), hasPlace(row) ? tile(ordinal(row.rank), among + likely) : tile("–", "no rank without a score")];
}

function whyUnranked(paper) {
  if (paper.unlisted) return "It is retracted, or is not a research paper, so it is not ranked and earns nobody credit.";
  if (paper.score === undefined) return "This file holds it only because it cites one of the report's papers.";
  return `It is not among the papers${inYears()} that this report ranks.`;
}

const byOthers = (paper) => paper.citations - paper.ownCitations;

/** From citations to an `influence`, a line for each step and a column for each paper. */
function workings(papers) {
  const cells = (format) => papers.map((paper) => h("td", format(paper)));
  const line = (name, detail, format) => h("tr", h("td.main", withDetail(name, detail)), cells(format));
  const lines = [
    line("Citations", about.seesOutside && "from inside and outside the field", (paper) => fixed(paper.citations)),
    line("By other people", "a citation by its own authors counts nothing", (paper) => fixed(byOthers(paper))),
    line("Their weight", "more for each that comes years later; less when the same people cite it again, or trade citations with its authors", (paper) => fixed(paper.weight, 1)),
    line("÷ The bar for its year", `about the average weight of the best fifth of that year's papers${about.field || about.citedOnly ? ", or of all years' if that is less" : ""}`, (paper) => fixed(paper.bar, 1)),
    about.field && line("× How far it belongs to the field", "under 100% if the field cites it less than it cites its own papers", (paper) => percent(paper.belonging ?? 1)),
    h("tr.total", h("td.main", "= Score"), cells(scoreOf)),
  ];
  const headings = papers.map((paper, at) => h("th", { scope: "col" }, at ? link(paper, "That paper") : "This paper", h("small", ` ${paper.year ?? ""}`)));
  return h("table.workings", h("thead", h("tr", h("th.main", "Step"), headings)), h("tbody", lines));
}

/** A neighbour whose place a count of citations would not explain. */
function puzzle(paper) {
  if (!hasPlace(paper)) return null;
  const near = (step) => Array.from({ length: 10 }, (_, at) => data.papers[paper.at + step * (at + 1)]).filter((other) => other?.rank);
  return near(1).find((other) => other.citations > paper.citations && other.score < paper.score) ?? near(-1).find((other) => other.citations < paper.citations && other.score > paper.score);
}

/** The step in which one paper gains most on another. */
function mainReason(ahead, behind) {
  const steps = [
    [(paper) => byOthers(paper) / paper.citations, "fewer of its citations are self-citations"],
    [(paper) => paper.weight / byOthers(paper), "its citations weigh more: they come later, or from more different people"],
    [(paper) => 1 / paper.bar, "it is measured against a year whose papers are cited less"],
    [(paper) => paper.belonging ?? 1, "it belongs more to this field"],
  ];
  const gains = steps.map(([factor]) => factor(ahead) / factor(behind) || 0);
  return steps[gains.indexOf(highest(gains))][1];
}

function whyThisScore(paper) {
  if (paper.parts) {
    const rows = about.parts.map((name, at) => ({ name: capitalized(name), value: paper.parts[at] }));
    const columns = [named("Part", (row) => row.name), numbers("Adds", (row) => row.value, part, { minor: false })];
    return [table("parts", rows, columns, { noun: ["part"] }), note("Each part is what those features add to the forecast of an ordinary paper.")];
  }
  if (paper.bar === undefined) return h("p", about.rule ?? `${about.summary}. It describes a place in the whole network, and does not divide into parts.`);
  const other = puzzle(paper), isAhead = other?.rank > paper.rank;
  const reason = other && `${isAhead ? "This" : "That"} paper is ahead mainly because ${isAhead ? mainReason(paper, other) : mainReason(other, paper)}.`;
  return [
    other && h("p", `It ranks ${isAhead ? "above" : "below"} `, link(other), `, which has ${counted(other.citations, "citation")} to its ${fixed(paper.citations)}. `, h("strong", reason)),
    workings([paper, other].filter(Boolean)),
  ];
}

function quotation({ sentence, reading, corrected }) {
  const words = { negative: "Criticizes it", related: "Mentions it", uses: "Uses it", extends: "Builds on it" }[reading];
  return sentence && h("blockquote", sentence, words && h("small", `${words}, ${corrected ? "as corrected by hand" : "as a model reads it; it may be wrong"}`));
}

function citersOf(paper) {
  const rows = (paper.citers ?? []).map((each) => ({ ...each, row: data.papers[each.paper] }));
  const remainder = (name, value) => h("tr.total", h("td.main", name), h("td", part(value)));
  const last = (shown) =>
    about.rule && [
      shown.length < paper.citations && remainder(counted(paper.citations - shown.length, "other citation"), paper.score - paper.rest - sum(shown.map((each) => each.part))),
      about.rest && remainder(about.rest, paper.rest),
    ];
  const columns = [
    named("Citing paper", (each) => [link(each.row), " ", each.own && h("span.mark", "self-citation"), marks(each.row), withDetail(null, byline(each.row), yearOf(each.row)), quotation(each)], (each) => each.row.name),
    about.rule && numbers("Adds", (each) => each.part, part, { minor: false }),
  ];
  return [
    h("h2", "Who cites it?"),
    table("citers", rows, columns, { noun: ["citation"], total: paper.citations, last }),
    note(
      about.rule && "The parts add up to its score.",
      rows.length < paper.citations && `This file names ${fixed(rows.length)} of the citing papers.`,
      !rows.some((each) => each.sentence) && "No citing sentence is shown, since none of these papers was read in full text.",
    ),
  ];
}

function citationChart(papers, title) {
  const pairs = (name) => papers.flatMap((paper) => paper[name] ?? []);
  return yearChart(title, pairs("byYear"), pairs("ownByYear"), ["By other people", "Self-citations"]);
}

function paperPage(paper) {
  const doi = paper.doi && outside(`https://doi.org/${paper.doi.split("/").map(encodeURIComponent).join("/")}`, `doi:${paper.doi}`);
  const own = [`${fixed(paper.ownCitations ?? 0)} by its own authors`, about.seesOutside && `${fixed(paper.fieldCitations ?? 0)} from the field`];
  return [
    heading(
      paper.citedOnly ? "A work known only from references" : "Paper",
      paper.title,
      paper.authors.length ? joined(paper.authors.map((each) => link(each)), ", ") : (paper.byline?.join(", ") ?? byline(paper)),
      paper.organizations.length > 0 && joined(paper.organizations.map((each) => link(each)), " · "),
      joined([paper.venue, paper.year && `${paper.year}`, paper.topic && ["Topic: ", link(paper.topic)], doi], " · "),
      paper.citedOnly && paper.citedAs && `Cited as: ${paper.citedAs}`,
    ),
    !paper.rank && h("p.warning", whyUnranked(paper)),
    paper.score !== undefined && [
      h(
        "dl.tiles",
        standingTiles(paper, "papers"),
        tile(fixed(paper.citations), `${paper.citations === 1 ? "citation" : "citations"}; ${own.filter(Boolean).join(", ")}`),
        paper.percentile !== undefined && paper.score > 0 && tile(`${fixed(paper.percentile, 1)}%`, "of its year's papers score less"),
      ),
      paper.recent && h("p.warning", "It is too recent to judge: few papers have had the time to cite it."),
      h("h2", "Why this score?"),
      whyThisScore(paper),
      paper.citations > 0 && [citationChart([paper], `Citations by year: ${shortName(paper)}`), citersOf(paper)],
    ],
  ];
}

/** Those who cite some papers most, without self-citations, and the sentences that were read. */
function citersOfAll(row, papers) {
  const kind = `${row.type}s`, citations = papers.flatMap((paper) => (paper.citers ?? []).map((each) => ({ ...each, row: data.papers[each.paper], cited: paper })));
  const citers = tally(citations.filter((each) => !each.own).flatMap((each) => each.row[kind].map((citer) => [citer, 1])));
  const known = citations.filter((each) => each.row.score !== undefined).length, all = sum(papers.map((paper) => paper.citations));
  const read = citations.filter((each) => each.sentence);
  const columns = [through(([citer]) => citer, COLUMNS[row.type]()), counts("Citations", ([, count]) => count, { minor: false })];
  return [
    citers.length > 0 && [
      h("h2", "Who cites this work most?"),
      table("citers", citers, columns, { noun: KINDS[kind].noun, first: 5 }),
      note("Self-citations are left out.", known < all && `This rests on the ${fixed(known)} of ${fixed(all)} citations whose authors are in this file.`),
    ],
    read.length > 0 && [
      h("h2", "In which words?"),
      table("sentences", read, [{ heading: "Citation", main: true, cell: (each) => [link(each.row), " cites ", link(each.cited), quotation(each)] }], { noun: ["sentence"], first: 5 }),
    ],
  ];
}

function creditedPage(row, ...lines) {
  const works = row.works.map(([paper, share]) => ({ paper, share, adds: paper.rank ? paper.score * share : null })).sort((a, b) => (b.adds ?? -Infinity) - (a.adds ?? -Infinity) || 0);
  const papers = ranked(works.map((work) => work.paper)), isWhole = papers.length === row.papers;
  const total = (name) => sum(papers.map((paper) => paper[name])), paperOf = (work) => work.paper;
  const last = (shown) => {
    const rest = row.papers - ranked(shown.map(paperOf)).length;
    return rest > 0 && h("tr.total", h("td.main", counted(rest, "other paper")), h("td", credit(row.score - sum(shown.map((work) => work.adds)))), h("td.minor", { colspan: 3 }));
  };
  const columns = [
    through(paperOf, COLUMNS.paper()),
    numbers("Adds", (work) => work.adds, (value) => h("strong", credit(value)), { minor: false }),
    { ...through(paperOf, COLUMNS.score()), heading: "Paper's score", minor: true, cell: ({ paper }) => paper.rank && scoreOf(paper) },
    numbers("Share", (work) => work.share, (share) => percent(share, share < 0.01 ? 1 : 0)),
    through(paperOf, COLUMNS.citations()),
  ];
  const ownScore = sum(works.map(({ paper, share }) => (paper.rank ? paper.ownScore * share : 0)));
  return [
    heading(row.type === "author" ? "Person" : "Organization", row.name, ...lines),
    !row.rank && h("p.warning", `No paper${inYears()} counts for this name, so it has no rank.`),
    h(
      "dl.tiles",
      standingTiles(row, `${row.type}s`),
      tile(fixed(row.papers), (row.papers === 1 ? "paper" : "papers") + inYears()),
      isWhole && tile(fixed(total("citations")), `citations; ${fixed(total("ownCitations"))} by a paper's own authors`),
      row.recentRank && tile(ordinal(row.recentRank), `by the ${counted(row.recentPapers, "paper")} of ${period(about.recentYears)}`),
    ),
    h("h2", "Why this score?"),
    table("works", works, columns, { noun: ["paper"], total: works.length + row.papers - papers.length, last }),
    note(
      row.type === "author" ? "Each paper's score is shared equally among its authors." : "Its share of a paper is that of the authors who name it.",
      about.rule && isWhole && `Self-citations add ${ownScore ? credit(ownScore) : "nothing"} to the score.`,
      papers.length < works.length && `${counted(works.length - papers.length, "paper")} at the end of the list ${about.isWindow ? "are of other years, or " : ""}cannot be ranked, and add nothing.`,
      !isWhole && `This file holds ${fixed(papers.length)} of the ${fixed(row.papers)} papers, and what follows rests on those alone.`,
    ),
    citationChart(papers, `Citations by year: ${row.name}`),
    citersOfAll(row, papers),
  ];
}

function authorPage(author) {
  const topic = mainTopic(author);
  return creditedPage(
    author,
    author.organization && ["Latest affiliation: ", link(author.organization)],
    joined(
      [author.first_year && `Papers from ${activeYears(author)}`, topic && ["Main topic: ", link(topic)], author.orcid && outside(`https://orcid.org/${encodeURIComponent(author.orcid)}`, "ORCID")],
      " · ",
    ),
  );
}

function organizationPage(organization) {
  const people = ranked(data.authors).filter((author) => author.organization === organization), topic = mainTopic(organization);
  return [
    creditedPage(organization, joined([country(organization.country), topic && ["Main topic: ", link(topic)]], " · ")),
    people.length > 0 && [
      h("h2", "Whose latest affiliation is it?"),
      tableOf("authors", "people", people),
      note("Scores include what they wrote elsewhere. The years show who still publishes.", leftOut("authors")),
    ],
  ];
}

function topicPage(topic) {
  const papers = ranked(topic.works.map(([paper]) => paper));
  return [
    heading("Topic", topic.name, topic.terms.length > 1 && `Typical phrases: ${topic.terms.join(", ")}`, topic.authors.length > 0 && ["Leading people: ", listed(topic.authors.map((at) => link(data.authors[at])))]),
    h(
      "dl.tiles",
      tile(fixed(topic.papers), `papers${inYears()}`),
      topic.growth && tile(`${fixed(topic.growth, 1)}×`, `growth against the field: ${[topic.before, topic.recent].map((count, at) => `${fixed(count)} in ${period(about.growthYears[at])}`).join(", ")}`),
    ),
    yearChart(`Papers by year: ${topic.name}`, topic.byYear),
    h("h2", "Which papers lead it?"),
    tableOf("papers", "papers", papers, { total: Math.max(papers.length, topic.papers) }),
    note("Ranks are those in the whole field.", papers.some((paper) => paper.citedOnly) && "The list includes works known only from references, which the topic's size does not.", leftOut("papers")),
  ];
}

const PAGES = { paper: paperPage, author: authorPage, organization: organizationPage, topic: topicPage };
