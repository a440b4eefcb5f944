// Shows the view that the address names: the overview, a search, or one row's page.

const [home, detail, searchBox] = ["#home", "#detail", "#search"].map((selector) => document.querySelector(selector));
const reportTitle = document.title;
let isOverviewDrawn = false;

function drawOverview() {
  const sections = overview().filter(Boolean);
  put(document.querySelector("#sections"), sections);
  for (const each of document.querySelectorAll("nav a")) each.hidden = !document.querySelector(each.hash);
  isOverviewDrawn = true;
}

function show() {
  const [name, argument = ""] = location.hash.slice(1).split("/");
  const query = name === "search" ? new URLSearchParams(`q=${argument}`).get("q") : "";
  const row = Object.hasOwn(PAGES, name) && data[`${name}s`][Number(argument)];
  const view = query.trim() ? searchPage(query) : row && PAGES[name](row);
  const isTyping = document.activeElement === searchBox && searchBox.value === query;
  if (!isTyping) searchBox.value = query;
  [home.hidden, detail.hidden] = [Boolean(view), !view];
  put(detail, view && [h("p.back", h("a", { href: "#top" }, "← The whole report")), view, h("p.note.printed", `From the report “${reportTitle}”.`)]);
  if (!view && !isOverviewDrawn) drawOverview();
  document.title = view ? `${row ? row.name : query} – ${reportTitle}` : reportTitle;
  drawFigures();

  const target = !view && name && document.getElementById(name);
  if (recalled("scroll") !== undefined) scrollTo(0, recalled("scroll"));
  else if (target) target.scrollIntoView();
  else scrollTo(0, 0);
  const left = recalled("left") && [...(view ? detail : home).querySelectorAll("a, .map")][recalled("left") - 1];
  if (!isTyping) (left || (view ? detail : target || null)?.querySelector("h1, h2"))?.focus({ preventScroll: true });
}

/** The first letter makes an entry in the history, and the others change it. */
function searched() {
  const isSearching = location.hash.startsWith("#search/");
  if (!isSearching) remember("scroll", scrollY);
  history[isSearching ? "replaceState" : "pushState"](null, "", searchAddress(searchBox.value));
  show();
}

function leaving(event) {
  const followed = event.target.closest("a, .map");
  if (!followed || (event.type === "keydown" && event.key !== "Enter")) return;
  remember("scroll", scrollY);
  remember("left", [...(home.hidden ? detail : home).querySelectorAll("a, .map")].indexOf(followed) + 1);
  // A link to the place that the address already names makes no new entry, whose scroll would be unset.
  if (followed.hash === location.hash) remember("scroll", undefined);
}

unpack(PACKED).then(() => {
  history.scrollRestoration = "manual";
  addEventListener("popstate", show);
  addEventListener("pagehide", () => remember("scroll", scrollY));
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, leaving, { capture: true });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input")) return;
    event.preventDefault();
    searchBox.focus();
  });
  searchBox.addEventListener("input", searched);
  searchBox.addEventListener("keydown", (event) => event.key === "Enter" && detail.querySelector("table a")?.focus());
  addEventListener("resize", () => drawFigures());
  addEventListener("beforeprint", () => drawFigures(PRINTED_WIDTH));
  addEventListener("afterprint", () => drawFigures());
  searchBox.disabled = false;
  show();
  document.querySelector("#waiting")?.remove();
});
