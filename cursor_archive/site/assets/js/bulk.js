// Gives a block the body that bulk.py took out of the page, once it is opened or searched.
archivePage.bulk = (() => {
  const { transcript, blockBeingRead, topOf, load, make } = archivePage;
  const EMPTY = "details[data-bulk]";
  let bodies;

  function allBodies() {
    return (bodies ??= load(transcript.dataset.texts).then(({ bulk }) => bulk, () => (bodies = null)));
  }

  function say(fold, className, ...content) {
    const note = make("p", { className: `ca-bulk ${className}`, role: "status" });
    note.append(...content);
    fold.querySelector(".ca-bulk")?.remove();
    fold.append(note);
  }

  function sayFailed(fold, text, label, onclick) {
    say(fold, "ca-bulk-failed", text, " ", make("button", { type: "button", textContent: label, onclick }));
  }

  function put(fold, found) {
    const body = found?.[fold.dataset.bulk];
    if (!found) return sayFailed(fold, "This could not be loaded.", "Try again", retry);
    if (!body) return sayFailed(fold, "The site has changed since this page was opened.", "Reload", () => location.reload());
    delete fold.dataset.bulk;
    fold.querySelector(".ca-bulk")?.remove();
    fold.insertAdjacentHTML("beforeend", body);
    fold.dispatchEvent(new Event("ca-filled", { bubbles: true }));
  }

  /** The button is about to go, and would take the focus along. */
  function retry({ target }) {
    target.closest("details").firstElementChild.focus();
    fillOpen();
  }

  async function fill(folds) {
    if (!folds.length) return;
    for (const fold of folds) say(fold, "ca-bulk-loading", "Loading…");
    const found = await allBodies();
    const block = blockBeingRead();
    const before = block && topOf(block);
    for (const fold of folds) if (fold.matches(EMPTY)) put(fold, found);
    if (block) scrollBy(0, topOf(block) - before);
  }

  const fillOpen = () => fill([...document.querySelectorAll(`${EMPTY}[open]`)]);
  const fillAround = (nodes) => fill([...new Set(nodes.map((node) => node.parentElement.closest(EMPTY)))].filter(Boolean));

  const isNewlyOpen = (fold) => fold.matches(`${EMPTY}[open]:not(:has(.ca-bulk-loading))`);
  transcript?.addEventListener("toggle", ({ target }) => isNewlyOpen(target) && fillOpen(), true);
  // The file is then there by the time of the click.
  for (const type of ["pointerover", "focusin"]) {
    transcript?.addEventListener(type, ({ target }) => bodies === undefined && target.closest(EMPTY) && allBodies());
  }

  return { fillOpen, fillAround };
})();
