// Two mends to Sphinx's search. PROSE holds each page's paragraphs, by the page's name.
document.addEventListener("DOMContentLoaded", () => {
  const query = (new URLSearchParams(location.search).get("q") ?? "").trim().toLowerCase();

  // Sphinx drops the numbers from a query, so "Table 5" would match every table alike.
  Scorer.score = ([, title, anchor, , score]) => {
    const place = title.split(" > ").at(-1).toLowerCase().indexOf(query);
    if (place < 0) return score;
    return (anchor ? 50 : 100) + (place === 0 ? 20 : 0) - title.length / 1000;
  };

  const excerpt = paragraphs => {
    for (const words of [query, ...query.split(/\s+/)]) {
      const text = paragraphs.find(each => each.length > 60 && each.toLowerCase().includes(words));
      if (text) {
        const start = text.lastIndexOf(" ", text.toLowerCase().indexOf(words) - 100) + 1;
        return (start ? "… " : "") + text.slice(start).replace(/^(.{240}\S*) .*/, "$1 …");
      }
    }
    return paragraphs[0] ?? "";
  };

  const addExcerpts = () => {
    for (const item of document.querySelectorAll("ul.search li:not(:has(.context))")) {
      const page = item.querySelector("a").getAttribute("href").replace(/\.html.*/, "");
      const context = item.appendChild(document.createElement("p"));
      context.className = "context";
      context.textContent = excerpt(PROSE[page] ?? []);
    }
  };
  const results = document.getElementById("search-results");
  new MutationObserver(addExcerpts).observe(results, { childList: true, subtree: true });
});
