// The sections between the first screen and the methods.

const section = (id, title, ...children) => h("section", { id }, h("h2", { tabindex: -1 }, title), children);

function leadersSection() {
  const isOurs = (row) => subject() && [row, row.organization, ...(row.organizations ?? [])].includes(subject());
  const leaders = (kind, heading, notes, key = kind, rows = ranked(data[kind]), total = about.counts[kind].ranked) =>
    rows.length > 0 && [h("h3", heading), tableOf(kind, key, rows, { total, isMarked: isOurs }), note(notes, rows.length < total && leftOut(kind))];
  const [records, citedOnly] = [false, true].map((wanted) => ranked(data.papers).filter((paper) => Boolean(paper.citedOnly) === wanted));
  const rising = data.rising.map(([at, forecast]) => ({ row: data.papers[at], forecast }));
  const countries = data.countries.map((row, at) => ({ ...row, rank: at + 1, name: country(row.country) }));
  const venues = ranked(data.venues), plain = (heading) => named(heading, (row) => row.name);
  return section(
    "leaders",
    "Who leads, and why?",
    h("p.lede", "Open any paper, person or organization to see what its score is made of.", about.citedOnly > 0 && " Papers are ranked together with the works that they build on, which have a table of their own, so each table skips ranks.", subject() && ` Tinted rows belong to ${subject().name}.`),
    leaders(
      "papers",
      `Papers${inYears()}`,
      [
        data.papers[0].range && "“Likely rank” shows how far chance in the citations could move a place. Where two ranges overlap, the order is not sure.",
        about.seesOutside && "Citations from outside the field count too.",
      ],
      "papers",
      records,
      about.records,
    ),
    leaders(
      "papers",
      "The works that they build on",
      "The papers above cite them, but their own records are not in the data. They earn their authors no credit until the whole list of authors is known.",
      "cited-only",
      citedOnly,
      about.citedOnly,
    ),
    rising.length > 0 && [
      h("h3", "Recent papers to watch"),
      table(
        "rising",
        rising,
        [
          through((each) => each.row, COLUMNS.paper()),
          numbers("Forecast", (each) => each.forecast, (value) => h("strong", `${fixed(value, 1)}×`), { minor: false }),
          through((each) => each.row, COLUMNS.citations()),
        ],
        { noun: ["recent paper"], first: 5 },
      ),
      note("The forecast is the number of citations expected in the next five years, as a multiple of the average paper's. It is a model's estimate."),
    ],
    leaders("authors", "People", ["A paper's score is shared equally among its authors. Under each name are the latest affiliation and the years of the person's papers.", ...about.gaps.authors]),
    leaders("organizations", "Organizations", ["Each author's share goes to the organizations that the paper names for that author.", ...about.gaps.organizations]),
    countries.length > 1 && [
      h("h3", "Countries"),
      table("countries", countries, [COLUMNS.rank(), plain("Country"), COLUMNS.score(), COLUMNS.papers(), texts("Led by", (row) => row.leading_organization)], { noun: ["country", "countries"], first: 5 }),
      note("A country earns through its organizations. Those whose country is unknown count for none."),
    ],
    venues.length > 1 && [
      h("h3", "Journals and conferences"),
      table("venues", venues, [COLUMNS.rank(), plain("Venue"), COLUMNS.score(), COLUMNS.papers()], { noun: ["venue"], first: 5, total: about.counts.venues.ranked }),
      note("A venue gets its papers' whole scores."),
    ],
  );
}

function growthCell(value, topic) {
  const arrow = { growing: "▲ ", shrinking: "▼ " }[topic.trend] ?? "";
  return [h("span", { class: arrow && topic.trend }, `${arrow}${fixed(value, 1)}×`), h("small.under", ` ${fixed(topic.before)} → ${fixed(topic.recent)}`)];
}

function topicsSection() {
  const rows = data.topics.filter((topic) => topic.papers || ranked(topic.works.map(([paper]) => paper)).length);
  if (!rows.length) return null;
  const leader = (topic) => topic.works.find(([paper]) => hasPlace(paper))?.[0];
  const columns = [
    named("Topic", (topic) => [h("strong", link(topic)), leader(topic) && h("small", "Led by ", link(leader(topic)), yearOf(leader(topic)) && ` (${leader(topic).year})`)]),
    counts("Papers", (topic) => topic.papers, { minor: false }),
    numbers("Growth", (topic) => topic.growth, growthCell, { optional: true }),
    texts("Leading people", (topic) => topic.authors.length > 0 && joined(topic.authors.map((at) => link(data.authors[at])), ", ")),
  ];
  return section(
    "topics",
    "What are the topics?",
    data.map && fieldMap(),
    h("h3", "The topics, by size"),
    table("topics", rows, columns, { noun: ["topic"], first: 12 }),
    note(
      "A topic is a group of papers that cite each other, cite the same works or use the same words. A program found the groups and named them from titles and keywords.",
      about.growthYears && `Growth sets a topic's papers of ${period(about.growthYears[1])} against those of ${period(about.growthYears[0])}; both counts are shown. At 1× it kept pace with the whole field, which went from ${["before", "recent"].map((name) => fixed(sum(data.topics.map((topic) => topic[name])))).join(" to ")}.`,
    ),
  );
}

function overview() {
  const standing = standingSection();
  return [subject() && standing, data.papers[0]?.rank && leadersSection(), topicsSection(), historySection(), !subject() && standing];
}
