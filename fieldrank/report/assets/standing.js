// Organizations side by side, and where the one that the report is about stands.

const REASONS = { subject: null, rival: "named as a rival", neighbour: "ranked near it", leader: "a leader of the field" };

function comparison() {
  const { fewPapers, periods } = data.comparison;
  const rows = data.comparison.rows.map((row, at) => ({
    ...row,
    at,
    row: data.organizations[row.organization],
    colour: row.reason === "subject" ? ORANGE : SERIES[at % SERIES.length],
  }));
  const isMarked = (row) => row.reason === "subject", hasReasons = rows.some((row) => row.reason !== "leader");
  const judged = rows.filter((row) => isShown(row.mean_score));
  const side = table(
    "comparison",
    rows,
    [
      through((each) => each.row, COLUMNS.rank()),
      named("Organization", (each) => withDetail(link(each.row), hasReasons && REASONS[each.reason])),
      ...["score", "range", "papers", "recentRank"].map((name) => through((each) => each.row, COLUMNS[name]())),
      numbers("In the top tenth", (row) => row.top_10_share, (share, row) => [percent(share), h("small.under", ` of ${fixed(row.judged_papers)}`)]),
    ],
    { noun: ["organization"], first: rows.length, isMarked },
  );
  const ranges = judged.map((row) => ({
    name: `${row.name} (${counted(row.judged_papers, "paper")})`,
    value: row.mean_score,
    low: row.mean_score_low,
    high: row.mean_score_high,
    colour: isMarked(row) ? ORANGE : BLUE,
  }));
  return [
    h("h3", subject() ? "Beside its rivals and the field's leaders" : "Side by side"),
    side,
    note(
      "The score adds up an organization's shares of its papers, so it grows with size.",
      "“In the top tenth” does not: it is the part of its papers that are among the best 10% of their topic and year, each weighed by its share. The papers of the last two years are too recent to judge.",
      about.gaps.organizations,
    ),
    judged.length > 0 &&
      figure(
        "How good is the average paper, whatever the size?",
        (width) => rangeChart(width, ranges),
        note(
          "Each paper's score is divided by the average of its topic and year, so 2 is twice the average. The band is the 95% range of doubt: where two overlap much, neither is surely ahead.",
          judged.some((row) => row.judged_papers < fewPapers) && `Under ${fewPapers} papers are too few to rely on.`,
        ),
      ),
    periods.length > 1 && overTime(rows, periods),
  ];
}

function overTime(rows, periods) {
  const length = ({ years }) => years[1] - years[0] + 1, usual = length(periods.at(-1));
  const name = (each) => period(each.years).replace(/–\d\d(\d\d)/, "–$1") + (length(each) === usual ? "" : "*");
  const series = rows.map((row) => ({ ...row, isBold: row.reason === "subject", shares: periods.map((each) => each.shares[row.at]) }));
  const columns = periods.map((each) =>
    numbers(name(each), (row) => each.shares[row.at], (share, row) => [percent(share, 1), h("small", ` (${fixed(each.papers[row.at])})`)]),
  );
  return figure(
    "Each organization's share of the score, period by period",
    (width) => lineChart(width, periods.map((each) => [name(each), fixed(each.total), "papers"]), series),
    table("periods", rows, [named("Organization", (each) => link(each.row)), ...columns], { noun: ["organization"], first: rows.length, isMarked: (row) => row.reason === "subject" }),
    note(
      "The number of its papers is in brackets. Where that is small, one paper moves the share a lot. The latest papers have had little time to be cited.",
      periods.filter((each) => length(each) !== usual).map((each) => `*\u00a0${period(each.years)} has ${counted(length(each), "year")}, and the latest period ${usual}.`),
    ),
  );
}

function ownTopics() {
  const rows = data.topics.filter((topic) => topic.organization_papers).sort((a, b) => b.share - a.share);
  const absent = data.topics.filter((topic) => !topic.organization_papers && topic.papers && topic.trend === "growing");
  return rows.length > 0 && [
    h("h3", "In which topics is it strong?"),
    table(
      "own-topics",
      rows,
      [
        named("Topic", (topic) => withDetail(link(topic), topic.trend !== "steady" && topic.trend)),
        numbers("Its share", (topic) => topic.share, (share, topic) => [h("strong", percent(share, 1)), h("small.under", ` ${fixed(share * topic.papers, 1)} of ${fixed(topic.papers)}`)], { minor: false }),
        counts("Its papers", (topic) => topic.organization_papers),
        numbers("Quality", (topic) => topic.strength, (value) => fixed(value, 2), { optional: true }),
      ],
      { noun: ["topic"] },
    ),
    note(
      "Its share of a topic's papers counts a joint paper in part. Quality is its papers' score over the average of their topic and year, so 1 is average. It needs three papers that are old enough to judge, and is only a hint with under twenty.",
      absent.length > 0 && h("span", "It has no paper in these growing topics: ", listed(absent.map((topic) => link(topic))), "."),
    ),
  ];
}

function ownPeople() {
  const { people, newcomers, newSince, quietYears } = data.subject, author = (row) => data.authors[row.author];
  const topic = texts("Main topic", (row) => mainTopic(row) && link(mainTopic(row)));
  const columns = [COLUMNS.rank(), COLUMNS.author(), COLUMNS.score(), COLUMNS.papers(), COLUMNS.recentRank(), topic];
  const { noun } = KINDS.authors, here = people.filter((row) => row.here), gone = people.filter((row) => !row.here);
  const why = texts("Why not counted", (row) => (row.left ? `Moved${row.until ? `; last here in ${row.until}` : ""}` : `No paper since ${author(row).last_year}`));
  return [
    h("h3", "Who are its people now?"),
    here.length ? table("people", here.map(author), columns, { noun }) : h("p", "Nobody who names it has a recent paper here."),
    note(`Their latest papers name it, and they have published in the data's last ${quietYears} years. Ranks are among all the field's people, and scores include what they wrote elsewhere.`),
    gone.length > 0 && [
      h("h3", "Who has left, or stopped publishing here?"),
      table("former", gone, [...columns.slice(0, 4).map((column) => through(author, column)), why], { noun, first: 5 }),
    ],
    newcomers.length > 0 && [
      h("h3", "Candidates: who is rising elsewhere?"),
      table("candidates", newcomers.map((at) => data.authors[at]), columns, { noun: ["leading newcomer"], first: 5 }),
      note(`Their first paper in this data is of ${newSince} or later, they still publish, and they have never named it. A newcomer to this field may be senior in another.`),
    ],
  ];
}

function ownPartners() {
  const { partners, prospects } = data.subject;
  const organization = (row) => data.organizations[row.organization] ?? row;
  const rank = { ...through(organization, COLUMNS.rank()), heading: "Its rank", place: false, minor: true };
  const name = through(organization, COLUMNS.organization());
  const together = texts("Years", (row) => row.first_year && period([row.first_year, row.last_year]));
  return [
    partners.length > 0 && [
      h("h3", "With whom does it work?"),
      table(
        "partners",
        partners,
        [name, counts("Joint papers", (row) => row.joint_papers, { minor: false }), rank, together, texts("Mostly through", (row) => row.through)],
        { noun: ["main partner"], first: 8 },
      ),
      note("A joint paper names both organizations, if only as one person's two affiliations."),
    ],
    prospects.length > 0 && [
      h("h3", "With whom could it work?"),
      table(
        "prospects",
        prospects,
        [name, rank, counts("Cites it", (row) => row.cites_it), counts("Cited by it", (row) => row.cited_by_it), texts("Common topic", (row) => row.common_topic && capitalized(row.common_topic))],
        { noun: ["possible partner"], first: 8 },
      ),
      note("These have no paper with it yet. Those come first that cite it, are cited by it and work on the same topics."),
    ],
  ];
}

function standingSection() {
  if (!subject()) return data.comparison && section("standing", "How do the organizations compare?", comparison());
  return section("standing", `Where does ${subject().name} stand?`, data.comparison && comparison(), ownTopics(), ownPapers(), ownPeople(), ownPartners());
}

function ownPapers() {
  const rows = ranked(subject().works.map(([paper]) => paper));
  return rows.length > 0 && [h("h3", "Which are its leading papers?"), tableOf("papers", "own-papers", rows, { total: subject().papers, first: 5 })];
}
