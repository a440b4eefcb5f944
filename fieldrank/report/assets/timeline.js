// The field's history: each topic's papers by year, with the founders and the main path on top.

const MOST_LANES = 30;

function timelineChart(width, milestones) {
  const marked = new Set(milestones.map((each) => each.row.topic));
  const dated = (topic) => topic.byYear.filter(([year]) => year);
  const meanYear = (topic) => sum(dated(topic).map(([year, count]) => year * count)) / sum(dated(topic).map(([, count]) => count)) || 0;
  const lanes = data.topics.filter((topic) => marked.has(topic) || (topic.at < MOST_LANES && topic.papers)).sort((a, b) => meanYear(a) - meanYear(b));
  const [first, last] = about.mainYears, isNarrow = width < 620;
  const isEarlier = milestones.some((each) => each.row.year < first);
  const left = isNarrow ? 0 : Math.min(0.3 * width, highest(lanes.map((topic) => widthOf(topic.name))) + 14);
  const x = scale(first - 0.5, last + 0.5, left + (isEarlier ? 64 : 10), width - 14);
  const tall = lanes.length > 12 ? 22 : lanes.length > 5 ? 32 : 52, pitch = tall + (isNarrow ? 17 : 6);
  const floor = (topic) => 22 + (lanes.indexOf(topic) + 1) * pitch;
  const most = highest(lanes.flatMap((topic) => dated(topic).map(([, count]) => count))), across = Math.min(0.86 * (x(1) - x(0)), 40);

  const rows = lanes.map((topic) => {
    const y = floor(topic), lines = isNarrow ? [topic.name] : wrapped(topic.name, left - 10);
    const bars = dated(topic).filter(([year]) => first <= year && year <= last).map(([year, count]) => {
      const height = (tall * count) / most;
      return svg("rect", { x: x(year) - across / 2, width: across, y: y - height, height, fill: TRENDS[topic.trend], "fill-opacity": 0.6 });
    });
    const name = lines.map((line, at) => label(0, y - (isNarrow ? tall + 2 : 3) - 12 * (lines.length - 1 - at), line, { fill: INK, "font-size": isNarrow ? 11 : 12, ...HALO }));
    return { bars: [segment(0, y, width, y), bars], name };
  });

  const taken = [];
  const points = milestones.filter((each) => each.row.year).map((each) => {
    const isBefore = each.row.year < first, r = !each.step ? 4 : isNarrow ? 7 : 8.5;
    const point = { ...each, r, x: isBefore ? left + 9 : x(Math.min(each.row.year, last)), y: floor(each.row.topic) - 7 };
    const isTaken = () => taken.some((other) => Math.hypot(other.x - point.x, other.y - point.y) < other.r + r - 2);
    if (isTaken()) point.y -= 13;
    if (isTaken()) point.y += 13;
    while (isTaken()) point.x += 2;
    point.x = Math.min(point.x, width - r);
    taken.push(point);
    return point;
  });
  const path = points.filter((point) => point.step);
  const drawn = points.map(({ x: cx, y: cy, r, step, row }) =>
    svg(
      "g",
      {},
      svg("title", {}, `${row.title} (${row.year})`),
      svg("circle", { cx, cy, r, fill: step ? ORANGE : INK, stroke: "#fff" }),
      step && label(cx, cy + 3.6, `${step}`, { ...MIDDLE, fill: "#fff", "font-size": isNarrow ? 9 : 10, "font-weight": 700 }),
    ),
  );
  const bottom = floor(lanes.at(-1));
  const keys = [path.length > 0 && [ORANGE, "Step of the main path"], path.length < points.length && [INK, "Other founding paper"], [PALE, `Papers a year: the tallest bar is ${fixed(most)}`]];
  const [drawnKeys, height] = legend(keys.filter(Boolean), width, bottom + 28);
  return picture(
    width,
    bottom + 28 + height,
    [14, bottom + 17].map((y) => [yearAxis(first, last, x, y), isEarlier && label(left, y, "earlier")]),
    rows.map((row) => row.bars),
    svg("polyline", { points: path.map((point) => `${point.x},${point.y}`).join(" "), fill: "none", stroke: ORANGE, "stroke-width": 1.6 }),
    rows.map((row) => row.name),
    drawn,
    drawnKeys,
  );
}

function historySection() {
  if (!about.mainYears) return null;
  const milestones = data.history.map((each) => ({ ...each, row: data.papers[each.paper] }));
  const entry = ({ row, step, founder }) =>
    h(
      "li",
      { class: step ? "step" : "founder" },
      h("span.year", `${row.year ?? "–"}`),
      h("span.point", step && `${step}`),
      h("div", withDetail([link(row), " ", marks(row)], byline(row), founder && "a founding paper")),
    );
  return section(
    "history",
    "How did the field develop?",
    figure("Topics year by year, and the main path through them", (width) => timelineChart(width, milestones)),
    milestones.length > 0 && [h("h3", "Founding papers and the main path"), h("ol.timeline", milestones.map(entry))],
    note(
      milestones.length > 0 && [
        "The founding papers are the most cited of the earliest tenth. Ideas pass along chains of citations, and the main path is the chain that most others run along.",
        "A long path is abridged, so a step may cite the one before through other papers. Self-citations do not count.",
      ],
      !about.tracesHistory && "With this many papers the main path is not traced here. The command “fieldrank history” gives it.",
      about.tracesHistory && !milestones.length && "These papers cite each other too little to show founders or a main path.",
      data.topics.length > MOST_LANES && `The chart shows the ${MOST_LANES} largest topics, and those on the path.`,
    ),
  );
}
