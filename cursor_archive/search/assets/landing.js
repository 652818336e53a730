// On a page opened from a result (`?mark=QUERY#anchor`): unfolds the match, marks it and scrolls to it.
(() => {
  const { excerpts, matches, query } = sessionSearch;
  const MOST_MARKS = 300;
  const TURN = ".user-message, .brief";
  const OWN_LINE = "p, li, td, th, pre, summary, h1, h2, h3, h4, h5, h6, div, details";

  const terms = query.parse(new URLSearchParams(location.search).get("mark") ?? "");
  const article = document.querySelector("article");
  if (!article || !terms.length || query.isTooLong(terms)) return;

  function* textNodesFrom(start, root) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    walker.currentNode = start;
    while (walker.nextNode()) yield walker.currentNode;
  }

  function turnFrom(start) {
    const nodes = [];
    for (const node of textNodesFrom(start, article)) {
      if ((node.parentElement.closest(TURN) ?? start) !== start) break;
      nodes.push(node);
    }
    return nodes;
  }

  /** Lists of text nodes to look in, the likeliest first. */
  function* scopes(anchor) {
    if (anchor && !anchor.matches(TURN)) {
      yield [...textNodesFrom(anchor, anchor)];
      return;
    }
    const turn = turnFrom(anchor ?? article);
    // A match in a call would have linked to the call.
    yield turn.filter((node) => !node.parentElement.closest("details[id], .injected, h1, h2, header, nav"));
    yield turn.filter((node) => !node.parentElement.closest("details[id]"));
  }

  /** The nodes' text as one string, and where in it each node starts. */
  function joined(nodes) {
    let text = "";
    let line;
    const starts = nodes.map((node) => {
      const previous = line;
      line = node.parentElement.closest(OWN_LINE);
      text += (line === previous ? "" : "\n") + node.data;
      return text.length - node.length;
    });
    return { text, starts };
  }

  /** Marks the matches in these nodes, and returns the mark of the best one. */
  function mark(nodes) {
    const { text, starts } = joined(nodes);
    const all = matches.inText(text, terms);
    const best = matches.best(all, excerpts.REACH_IN_CHARACTERS);
    const first = Math.max(0, all.indexOf(best) - MOST_MARKS / 2);
    const found = all.slice(first, first + MOST_MARKS);
    let bestMark;
    nodes.forEach((node, index) => {
      const [start, end] = [starts[index], starts[index] + node.length];
      const here = found.filter((match) => match.start < end && match.end > start);
      if (!here.length) return;
      const pieces = matches.marked(text, here, start, end);
      node.replaceWith(...pieces);
      let position = start;
      for (const piece of pieces) {
        position += (piece.textContent ?? piece).length;
        if (piece instanceof Element && position > best.start) bestMark ??= piece;
      }
    });
    return bestMark;
  }

  function reveal(target) {
    for (let fold = target; (fold = fold.parentElement.closest("details")); ) fold.open = true;
    target.classList.add("search-mark--best");
    target.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  }

  async function land() {
    const anchor = document.getElementById(location.hash.slice(1));
    await archivePage.bulk.fillAround([...scopes(anchor)].flat());
    for (const nodes of scopes(anchor)) {
      const best = mark(nodes);
      if (best) return reveal(best);
    }
    // The match was in an attribute, such as the path of a file.
    if (anchor?.matches("details")) reveal(anchor.firstElementChild);
  }

  // The browser's own jump to the anchor is over by then, and cannot undo this one.
  addEventListener("load", () => requestAnimationFrame(land));
  // A result that leads to this very address loads nothing.
  addEventListener("click", (event) => {
    const best = article.querySelector(".search-mark--best");
    if (!best || event.target.closest?.("a.search-hit")?.href !== location.href) return;
    event.preventDefault();
    reveal(best);
  });
})();
