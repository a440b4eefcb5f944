// The map of topics and papers. It zooms and searches, by pointer, touch and keyboard.

const DARK_TRENDS = { growing: "#0a5644", steady: "#1c4676", shrinking: "#634823", "past its peak": "#41474f" };
const DEEPEST_ZOOM = 12, REACH = 22;

function fieldMap() {
  const circles = (rows, list) => rows.map(([at, x, y, r]) => ({ row: list[at], own: [x, y], r }));
  const topics = circles(data.map.topics, data.topics), dots = circles(data.map.papers, data.papers);
  const circleOf = new Map([...topics, ...dots].map((each) => [each.row, each]));
  const state = { zoom: 1, x: 0, y: 0, query: "", onlyOurs: Boolean(subject()), ...recalled("map") };
  let width, height, unit, centre, drawn, world, labels, links, caveat, lit = dots, selected;

  const card = h("div.card", { "aria-live": "polite" }), found = h("span.found", { role: "status" });
  const screen = ({ x, y, r }) => {
    const factor = unit * state.zoom;
    return { x: width / 2 + (x - centre.x - state.x) * factor, y: height / 2 + (y - centre.y - state.y) * factor, r: r * factor };
  };

  function draw(newWidth) {
    width = newWidth;
    const isUpright = width < (topics.length > 12 ? 760 : 560);
    for (const topic of topics) [topic.x, topic.y] = isUpright ? topic.own.toReversed() : topic.own;
    for (const dot of dots) [dot.x, dot.y] = [circleOf.get(dot.row.topic).x + dot.own[0], circleOf.get(dot.row.topic).y + dot.own[1]];
    const ends = (axis) => [-highest(topics.map((each) => each.r - each[axis])), highest(topics.map((each) => each[axis] + each.r))];
    const [[left, right], [top, bottom]] = [ends("x"), ends("y")], tallest = topics.length > 12 ? 800 : topics.length > 6 ? 640 : 460;
    unit = Math.min((width - 12) / (right - left), tallest / (bottom - top));
    height = Math.round((bottom - top) * unit) + 72;
    // Names stand above their circles, so most of the margin is at the top.
    centre = { x: (left + right) / 2, y: (top + bottom) / 2 - 20 / unit };
    for (const dot of dots) {
      const colour = TRENDS[dot.row.topic.trend];
      const looks = dot.row.citedOnly ? { fill: "#fff", stroke: colour, "stroke-width": 0.3 * Math.sqrt(dot.r) } : { fill: colour, stroke: "#fff", "stroke-width": 0.25 };
      dot.element = svg("circle", { cx: dot.x, cy: dot.y, r: dot.r, ...looks });
    }
    world = svg(
      "g",
      {},
      topics.map(({ x, y, r, row }) => svg("circle", { cx: x, cy: y, r, fill: TRENDS[row.trend], "fill-opacity": 0.1 })),
      dots.toReversed().map((dot) => dot.element),
    );
    const trends = Object.keys(TRENDS).filter((name) => topics.some((each) => each.row.trend === name));
    const keys = trends.map((name) => [TRENDS[name], name === "steady" ? "Steady, or too small to tell" : capitalized(name)]);
    if (dots.some((dot) => dot.row.citedOnly)) keys.push(["#fff", "Known only from references", { stroke: MUTED, "stroke-width": 1.5 }]);
    const [drawnKeys, keysHeight] = legend(keys, width, height + 6);
    const view = svg("svg", { width, height }, world, (links = svg("g", {})), (labels = svg("g", {})));
    drawn = picture(width, height + keysHeight + 26, view, drawnKeys, (caveat = label(0, height + keysHeight + 20, "")));
    filled(drawn, { class: "map", role: "application", tabindex: 0, onkeydown: pressed, onwheel: wheeled, ...gestures() }, [...drawn.childNodes]);
    filter();
    return drawn;
  }

  function filter() {
    const matches = state.query.trim() ? new Set(matching(data.papers, state.query)) : null;
    const passes = (paper) => (matches ? matches.has(paper) : !state.onlyOurs || paper.organizations.includes(subject()));
    lit = dots.filter((dot) => passes(dot.row));
    for (const dot of dots) dot.opacity = lit.length === dots.length ? (dot.row.citedOnly ? 0.6 : 0.45) : passes(dot.row) ? 1 : 0.18;
    const others = ranked(data.papers).filter(passes).length - lit.length;
    const said = `${fixed(lit.length)} of the ${fixed(dots.length)} dots ${matches ? `match “${state.query.trim()}”` : "name the organization"}.`;
    put(caveat, (matches || state.onlyOurs) && `In full colour: ${said}`);
    put(found, matches && [said, others > 0 && [" ", h("a", { href: searchAddress(state.query) }, `${counted(others, "more paper")} not drawn`)]]);
    select(matches ? lit[0] : undefined);
  }

  /** Names go where there is room: the selected paper, then the topics, then the papers by their rank. */
  function update() {
    const origin = screen({ x: 0, y: 0, r: 1 }), taken = [];
    world.setAttribute("transform", `translate(${origin.x} ${origin.y}) scale(${origin.r})`);
    drawn.style.touchAction = state.zoom > 1 ? "none" : "pan-y";
    const place = (lines, x, tops, size, weight, fill) => {
      const half = highest(lines.map((line) => widthOf(line, size, weight))) / 2 + 2, tall = lines.length * (size + 1);
      if (x < 0 || x > width) return null;
      x = Math.min(Math.max(x, half), width - half);
      const isFree = (y) => y >= 0 && y + tall <= height && !taken.some((box) => Math.abs(box.x - x) < box.half + half && y < box.y + box.tall && box.y < y + tall);
      const y = tops(tall).find(isFree);
      if (y === undefined) return null;
      taken.push({ x, y, half, tall });
      return lines.map((line, at) => label(x, y + size - 1 + at * (size + 1), line, { ...MIDDLE, ...HALO, "font-size": size, "font-weight": weight, fill }));
    };
    const size = width < 560 ? 10.5 : width < 900 ? 11 : 12.5;
    const nameDot = (dot, weight = 400) => {
      const { x, y, r } = screen(dot);
      if (taken.some((box) => Math.abs(box.x - x) < box.half && box.y < y && y < box.y + box.tall) && weight < 700) return null;
      const sides = (tall) => (dot.own[1] < 0 ? [y - r - tall - 1, y + r + 1] : [y + r + 1, y - r - tall - 1]);
      const name = place([shortName(dot.row)], x, sides, size - 1.5, weight, INK);
      if (name) taken.push({ x, y: y - r, half: r, tall: 2 * r, dot });
      return name;
    };
    const nameTopic = (topic) => {
      const { x, y, r } = screen(topic), lines = wrapped(topic.row.name, Math.max(2.1 * r, 9.5 * size), size, 700);
      return place(lines, x, (tall) => [y - r - tall + 6, y - r - tall / 2, y - r + 4, y + r - tall, y - tall / 2], size, 700, DARK_TRENDS[topic.row.trend]);
    };
    const leaders = new Set(topics.map((topic) => lit.find((dot) => dot.row.topic === topic.row)).filter(Boolean));
    const isInView = (dot) => ((at) => at.x > 0 && at.x < width && at.y > 0 && at.y < height)(screen(dot));
    const room = Math.round((width * height) / (topics.length > 6 ? 26_000 : 16_000));
    const foremost = lit.slice(0, 3), next = lit.filter(isInView).slice(0, room);
    const others = [...new Set([...next.slice(0, 10), ...(width < 560 ? [] : leaders), ...next])].filter((dot) => !foremost.includes(dot));
    const isPaper = selected?.row.type === "paper", ring = selected && screen(selected);
    put(
      labels,
      ring && svg("circle", { cx: ring.x, cy: ring.y, r: ring.r + 3, fill: "none", stroke: ORANGE, "stroke-width": 2.5 }),
      isPaper && nameDot(selected, 700),
      foremost.filter((dot) => dot !== selected).map((dot) => nameDot(dot)),
      topics.map(nameTopic),
      others.filter((dot) => dot !== selected).map((dot) => nameDot(dot)),
    );
    const named = new Set(taken.map((box) => box.dot));
    for (const dot of dots) dot.element.setAttribute("opacity", named.has(dot) ? 1 : dot.opacity);
    const citers = isPaper ? (selected.row.citers ?? []).map((each) => circleOf.get(data.papers[each.paper])).filter(Boolean) : [];
    put(links, citers.map(screen).map(({ x, y }) => segment(ring.x, ring.y, x, y, { stroke: ORANGE, "stroke-opacity": 0.3 })));
  }

  function select(circle) {
    selected = circle;
    const row = circle?.row;
    if (!row) put(card, h("small", "Point at a dot, or tap it, to name it and see lines to those that cite it. With a keyboard: the arrows go from paper to paper, Enter opens one, and + and − zoom."));
    else if (row.type === "topic") put(card, withDetail(link(row), counted(row.papers, "paper"), row.trend));
    else put(card, withDetail(link(row), `Rank ${fixed(row.rank)}`, `score ${scoreOf(row)}`, byline(row), yearOf(row), row.topic.name));
    update();
  }

  function move(x, y, zoom = state.zoom) {
    const slack = (1 - 1 / zoom) / unit / 2, within = (value, limit) => Math.min(Math.max(value, -limit), limit);
    Object.assign(state, { zoom, x: within(x, 1.2 * width * slack), y: within(y, 1.2 * height * slack) });
    update();
  }

  /** Keeps the point under `at` where it is. */
  function zoomBy(factor, at = selected ? screen(selected) : { x: width / 2, y: height / 2 }) {
    const zoom = Math.min(Math.max(state.zoom * factor, 1), DEEPEST_ZOOM), shift = (1 / state.zoom - 1 / zoom) / unit;
    move(state.x + (at.x - width / 2) * shift, state.y + (at.y - height / 2) * shift, zoom);
  }

  function pointOf(event) {
    const box = drawn.getBoundingClientRect(), factor = width / box.width;
    return { x: (event.clientX - box.left) * factor, y: (event.clientY - box.top) * factor };
  }

  function nearest(point) {
    const gap = (circle) => ((at) => Math.hypot(at.x - point.x, at.y - point.y) - at.r)(screen(circle));
    const closest = (some) => some.reduce((best, each) => (gap(each) < (best ? gap(best) : REACH / 2) ? each : best), null);
    return dots.find((dot) => gap(dot) <= 0) ?? closest(lit) ?? closest(dots) ?? topics.find((topic) => gap(topic) <= 0);
  }

  function gestures() {
    const held = new Map();
    let travelled = 0;
    const release = (event) => held.delete(event.pointerId);
    return {
      onpointerdown(event) {
        travelled = held.size ? Infinity : 0;
        held.set(event.pointerId, pointOf(event));
        drawn.setPointerCapture(event.pointerId);
      },
      onpointermove(event) {
        const [before, now] = [held.get(event.pointerId), pointOf(event)];
        if (!before) return nearest(now) !== selected && select(nearest(now));
        const other = [...held].find(([id]) => id !== event.pointerId)?.[1];
        held.set(event.pointerId, now);
        travelled += Math.hypot(now.x - before.x, now.y - before.y);
        if (!other) return move(state.x - (now.x - before.x) / unit / state.zoom, state.y - (now.y - before.y) / unit / state.zoom);
        const apart = (point) => Math.hypot(point.x - other.x, point.y - other.y) || 1;
        zoomBy(apart(now) / apart(before), other);
      },
      onpointerup(event) {
        if (!release(event) || travelled > 8) return;
        select(nearest(pointOf(event)));
        if (selected && event.pointerType === "mouse") location.hash = address(selected.row);
        else card.scrollIntoView({ block: "nearest" });
      },
      onpointercancel: release,
    };
  }

  function wheeled(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoomBy(2 ** (-event.deltaY / 200), pointOf(event));
  }

  function step(by) {
    const dot = lit[Math.min(Math.max(lit.indexOf(selected) + by, 0), lit.length - 1)];
    if (dot) move(dot.x - centre.x, dot.y - centre.y);
    select(dot);
  }

  function pressed(event) {
    const [zoomIn, next, previous] = [() => zoomBy(1.6), () => step(1), () => step(-1)];
    const action = {
      ArrowRight: next, ArrowDown: next, ArrowLeft: previous, ArrowUp: previous,
      "+": zoomIn, "=": zoomIn, "-": () => zoomBy(1 / 1.6), 0: () => move(0, 0, 1), Escape: () => select(),
      Enter: () => selected && (location.hash = address(selected.row)),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }

  function choose(changes) {
    remember("map", Object.assign(state, changes));
    filter();
  }

  const button = (text, name, onclick) => h("button", { "aria-label": name, onclick }, text);
  const controls = h(
    "div.controls",
    h("input", { type: "search", placeholder: "Find on the map", "aria-label": "Find on the map", value: state.query, oninput: (event) => choose({ query: event.target.value }) }),
    h("span.zoom", button("+", "Zoom in", () => zoomBy(1.6)), button("−", "Zoom out", () => zoomBy(1 / 1.6)), button("Reset", "Reset the zoom", () => move(0, 0, 1))),
    subject() && h("label", h("input", { type: "checkbox", checked: state.onlyOurs && "", onchange: (event) => choose({ onlyOurs: event.target.checked }) }), ` Pick out ${subject().name}`),
    found,
  );
  const total = about.counts.papers.ranked;
  const map = figure(
    "Map of the field",
    draw,
    card,
    note(
      "Each circle is a topic, placed near those that it cites and is cited by.",
      dots.length < total ? `The dots are the leading papers of each topic: ${fixed(dots.length)} of all ${fixed(total)}.` : "Each dot is a paper.",
      "A larger dot has a higher score, and a topic's leader is in its middle.",
      topics.length < data.topics.filter((topic) => topic.papers).length && `Only the ${topics.length} largest topics are drawn.`,
    ),
  );
  map.firstChild.after(controls);
  return map;
}
