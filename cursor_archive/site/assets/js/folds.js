// Opens and closes blocks: by the toolbar, for a link that names one, and not for printing.
archivePage.folds = (() => {
  const { article, transcript, readingLine, topOf, blockBeingRead, bulk } = archivePage;
  const SAID = "details[data-said]";
  const proseSwitch = document.querySelector("[data-ca-prose]");
  const view = { allOpen: false, proseOnly: false };

  function showProseOnly(wanted) {
    view.proseOnly = wanted;
    transcript?.classList.toggle("ca-prose-only", wanted);
    proseSwitch?.setAttribute("aria-pressed", wanted);
    if (wanted) for (const fold of transcript?.querySelectorAll(SAID) ?? []) fold.open = true;
  }

  function openAll(wanted) {
    view.allOpen = wanted;
    if (wanted) showProseOnly(false);
    for (const fold of transcript?.querySelectorAll("details") ?? []) fold.open = wanted;
    bulk.fillOpen();
  }

  /** Unfolds the element and all around it, and says whether that changed anything. */
  function unfold(target) {
    let changed = false;
    for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) {
      changed ||= !fold.open;
      fold.open = true;
    }
    if (!view.proseOnly || target.checkVisibility()) return changed;
    showProseOnly(false);
    return true;
  }

  async function reveal(hash) {
    const target = document.getElementById(hash.slice(1));
    if (!(target && article.contains(target))) return;
    if (unfold(target)) target.scrollIntoView();
    if (!target.matches("[data-bulk]")) return;
    // Near the end of the page, only its body makes room to scroll it to the top.
    await bulk.fillOpen();
    if (topOf(target) > readingLine() && topOf(target) < innerHeight) target.scrollIntoView();
  }

  /** The block being read stays where it is while all above it grows or shrinks. */
  function inPlace(change) {
    const line = readingLine();
    const block = blockBeingRead();
    const before = block && topOf(block);
    change();
    if (!block) return;
    const isStillThere = block.checkVisibility() && before + block.offsetHeight > line;
    scrollBy(0, topOf(block) - (isStillThere ? before : line));
  }

  for (const button of document.querySelectorAll("[data-ca-open]")) {
    button.addEventListener("click", () => inPlace(() => openAll(button.dataset.caOpen === "true")));
  }
  proseSwitch?.addEventListener("click", () => inPlace(() => showProseOnly(!view.proseOnly)));

  // A link to the address that the page already has changes no hash.
  addEventListener("click", (event) => {
    const link = event.target.closest?.("a[href]");
    const isHere = link?.pathname === location.pathname && link.search === location.search;
    if (isHere && !(event.ctrlKey || event.metaKey || event.shiftKey)) reveal(link.hash);
  });
  addEventListener("hashchange", () => reveal(location.hash));
  // The theme would open every block for printing.
  addEventListener("beforeprint", (event) => event.stopImmediatePropagation(), true);

  return { view, showProseOnly, openAll, unfold, reveal };
})();
