// Browser keeps its style in local storage. What the user has chosen there stands, until Fieldrank's own changes.
function offerStyle(style) {
  const [kept, offered] = ["neo4j.grass", "fieldrank.style"].map((key) => JSON.parse(localStorage.getItem(key)) ?? {});
  for (const [selector, rule] of Object.entries(style)) {
    if (!kept[selector] || JSON.stringify(offered[selector]) !== JSON.stringify(rule)) kept[selector] = rule;
  }
  localStorage.setItem("neo4j.grass", JSON.stringify(kept));
  localStorage.setItem("fieldrank.style", JSON.stringify(style));
}
