// The report's data, with its rows linked to each other, and how each kind of row is shown.

let data, about;

async function unpack(packed) {
  const letters = atob(packed), bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  data = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  about = data.about;
  for (const type of ["paper", "author", "organization", "topic"]) {
    data[`${type}s`].forEach((row, at) => Object.assign(row, { type, at, works: [] }));
  }
  for (const topic of data.topics) topic.name = capitalized(topic.label);
  for (const paper of data.papers) {
    paper.name = paper.title;
    paper.topic = data.topics[paper.topic];
    paper.topic?.works.push([paper, 1]);
    for (const kind of ["authors", "organizations"]) {
      paper[kind] = (paper[kind] ?? []).map(([at, share]) => {
        data[kind][at].works.push([paper, share]);
        return data[kind][at];
      });
    }
  }
  for (const author of data.authors) {
    const { organization } = author;
    author.organization = typeof organization === "string" ? { name: organization } : data.organizations[organization];
  }
}

const ranked = (rows) => rows.filter((row) => row.rank);
const subject = () => data.organizations[data.subject?.organization];
const address = (row) => `#${row.type}/${row.at}`;
const link = (row, text = row.name) => (row.type ? h("a", { href: address(row) }, text) : text);

const credit = (value) => fixed(value, about.decimals);
const scoreOf = (row) => (row.type === "paper" && about.wholeScores ? fixed(row.score) : credit(row.score));
const hasPlace = (row) => Boolean(row.rank && row.score);
const rangeOf = (row) => row.range?.replace(/–$/, " or lower").replace("–", "\u2060–\u2060");
const regions = new Intl.DisplayNames("en", { type: "region" });
const country = (code) => (/^[A-Z]{2}$/.test(code ?? "") ? regions.of(code) : code);
const activeYears = (author) => author.first_year && period([author.first_year, author.last_year ?? author.first_year]);
const mainTopic = (row) => tally(row.works.filter(([paper]) => paper.rank).map(([paper]) => [paper.topic, 1]))[0]?.[0];
const inYears = () => (about.isWindow && about.span ? ` of ${period(about.span)}` : "");

const yearOf = (paper) => !paper.untitled && paper.year && `${paper.year}`;

function byline(paper) {
  if (paper.untitled) return joined(["No title is known", paper.topic && `topic: ${paper.topic.label}`], "; ");
  const names = paper.authors.length ? paper.authors.map((author) => author.name) : (paper.byline ?? []);
  if (!names.length) return paper.score === undefined ? paper.caption?.replace(/ \d+$/, "") : null;
  return names.slice(0, 3).join(", ") + (names.length > 3 ? ` and ${names.length - 3} more` : "");
}

function marks(paper) {
  const texts = [
    paper.citedOnly && "known only from references",
    paper.unlisted && "retracted, or not a research paper",
    paper.score === undefined && !paper.unlisted && about.seesOutside && "not among this report's papers",
  ];
  return texts.filter(Boolean).map((text) => h("span.mark", text));
}

/** A title's first part where that is a name, as in "Polaris: a system for…", or else "Stolte 2002". */
function shortName(paper) {
  const [head] = paper.title.split(/: | - /);
  return (head.length <= 26 && !paper.untitled) || !paper.caption ? head.slice(0, 26) : paper.caption;
}

/** What the file lacks of one kind, in a sentence. */
function leftOut(kind) {
  const { held, total } = about.counts[kind];
  return (
    held < total &&
    `To stay small, this file holds ${fixed(held)} of the ${fixed(total)} ${kind}: the leaders, and those that its sections name.`
  );
}
