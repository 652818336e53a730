// Brings a page back as it was left, after a reload or Back: its folds, typed text and reading place.
(() => {
  const { article, readingLine, topOf, countAbove, folds, bulk } = archivePage;
  const LAST_VIEW = "cursor-archive.view";
  // The theme and folded-code.js give out ids that begin with `__`, and those can differ from load to load.
  const LANDMARKS = ".ca :is([id]:not([id^=__], [popover]), details)";
  const session = document.querySelector("[data-session]")?.dataset.session;
  const fields = [...document.querySelectorAll("input:is([type=search], [type=text])[aria-label]")];
  const arrival = performance.getEntriesByType("navigation")[0]?.type;
  // One page can be in the history several times, each at a place of its own.
  const visit = history.state?.archiveVisit ?? `cursor-archive.${Math.random()}`;
  const landmarks = namedLandmarks();

  /** By names that still hold when the page has grown. */
  function namedLandmarks() {
    const named = new Map();
    let lastId = "";
    for (const element of article.querySelectorAll(LANDMARKS)) {
      lastId = element.id || lastId;
      const stem = element.id || `${lastId} ${element.firstElementChild?.firstChild?.textContent.slice(0, 30)}`;
      let name = stem;
      for (let number = 2; named.has(name); number++) name = `${stem} ${number}`;
      named.set(name, element);
    }
    return named;
  }

  /** A browser can refuse storage, and then a page simply starts afresh. */
  function read(key) {
    try {
      return JSON.parse(sessionStorage.getItem(key));
    } catch {
      return null;
    }
  }

  function write(key, value) {
    try {
      sessionStorage.setItem(key, JSON.stringify(value));
    } catch {}
  }

  function readingPlace() {
    const shown = [...landmarks].filter(([, element]) => element.checkVisibility({ contentVisibilityAuto: true }));
    const [name, element] = shown[countAbove(shown.map(([, one]) => one), readingLine() + 1) - 1] ?? [];
    return { name, top: element && topOf(element), scrollY };
  }

  function save() {
    const isAsAllOthers = (fold) => archivePage.transcript?.contains(fold) && fold.open === folds.view.allOpen;
    const unusual = [...landmarks].filter(([, one]) => one.matches("details") && !isAsAllOthers(one));
    write(visit, {
      view: folds.view,
      open: unusual.map(([name, fold]) => [name, fold.open]),
      typed: fields.map((field) => field.value),
      focus: fields.indexOf(document.activeElement),
      place: readingPlace(),
    });
    write(LAST_VIEW, { session, path: location.pathname, view: folds.view });
  }

  function showView({ allOpen, proseOnly }) {
    folds.openAll(allOpen);
    folds.showProseOnly(proseOnly);
  }

  function restoreText({ typed }) {
    fields.forEach((field, index) => {
      if (!typed[index] || field.value === typed[index]) return;
      field.value = typed[index];
      field.dispatchEvent(new Event("input", { bubbles: true }));
    });
  }

  function restorePlace({ view, open, place }) {
    showView(view);
    for (const [name, isOpen] of open) landmarks.get(name)?.toggleAttribute("open", isOpen);
    const landmark = landmarks.get(place.name);
    // Off the screen, a diff has only a guessed height, and the place can lie far below that.
    landmark?.closest(".ca-change")?.style.setProperty("content-visibility", "visible");
    if (landmark) scrollBy(0, topOf(landmark) - place.top);
    else scrollTo(0, place.scrollY);
  }

  function beginAfresh() {
    // A search result is opened at its match, by the search's own script.
    if (new URLSearchParams(location.search).has("mark")) return;
    const last = read(LAST_VIEW);
    if (session && last?.session === session && last.path !== location.pathname) showView(last.view);
    folds.reveal(location.hash);
  }

  const stamp = () => history.replaceState({ ...history.state, archiveVisit: visit }, "");
  // The search page lists its results later, and keeps its own place.
  if (document.getElementById("search-results")) return;
  const saved = arrival === "navigate" ? null : read(visit);
  if (saved) {
    restoreText(saved);
    restorePlace(saved);
    // Once more, after the browser, the theme and the search have each gone to the address's anchor.
    const again = () => bulk.fillOpen().then(() => requestAnimationFrame(() => restorePlace(saved)));
    addEventListener("pageshow", again, { once: true });
    // By then the search box is in the header. After Back, its focus would reopen the list that one left by.
    const focused = arrival === "reload" ? fields[saved.focus] : null;
    addEventListener("DOMContentLoaded", () => focused?.focus({ preventScroll: true }));
  } else beginAfresh();
  stamp();
  addEventListener("hashchange", stamp);
  addEventListener("pagehide", save);
  // A phone can discard a hidden tab without another event.
  document.addEventListener("visibilitychange", () => document.hidden && save());
})();
