// The path filter of the file index. An index of one page is filtered in place; a longer one lists the
// matches of all its pages, from a script that is loaded on the first keystroke.
(() => {
  const filter = document.querySelector(".ca-filter");
  if (!filter) return;
  const MOST_LISTED = 200;
  const input = filter.querySelector("input");
  const matches = filter.querySelector(".ca-matches");
  const { make, plain } = archivePage;
  const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
  let loaded;

  function words() {
    return plain(input.value).split(/\s+/).filter(Boolean);
  }

  function matcher() {
    const wanted = words();
    return (path) => {
      const text = plain(path);
      return wanted.every((word) => text.includes(word));
    };
  }

  function filterInPlace() {
    const isMatch = matcher();
    for (const row of document.querySelectorAll(".ca-file")) {
      row.hidden = !isMatch(row.querySelector("code").textContent);
    }
    for (const section of document.querySelectorAll(".ca-project-files")) {
      section.hidden = !section.querySelector(".ca-file:not([hidden])");
    }
    return document.querySelectorAll(".ca-file:not([hidden])").length;
  }

  function listItem({ url, project, file: [path, anchor, changed, read] }) {
    const visits = [changed && `changed by ${counted(changed, "session")}`, read && `read by ${counted(read, "session")}`];
    const item = make("li");
    item.append(
      make("a", { href: `${filter.dataset.root}${url}#${anchor}`, textContent: path }),
      make("span", { textContent: [project, ...visits].filter(Boolean).join(" · ") }),
    );
    return item;
  }

  function listFromAllPages(pages) {
    const isMatch = matcher();
    const active = words().length > 0;
    const found = (active ? pages : []).flatMap(([url, project, files]) =>
      files.filter(([path]) => isMatch(path)).map((file) => ({ url, project, file })));
    matches.replaceChildren(...found.slice(0, MOST_LISTED).map(listItem));
    for (const section of document.querySelectorAll(".ca-project-files")) section.hidden = active;
    return found.length;
  }

  async function update() {
    const source = filter.dataset.paths;
    const status = filter.querySelector("[role=status]");
    const pages = source && words().length ? await (loaded ??= archivePage.load(source).catch(() => (loaded = null))) : [];
    if (!pages) return void (status.textContent = "The list of files could not be loaded. Type on to try again.");
    const found = source ? listFromAllPages(pages) : filterInPlace();
    const active = words().length > 0;
    const cut = source && found > MOST_LISTED ? `; the first ${MOST_LISTED} are listed` : "";
    status.textContent = active ? `${counted(found, "matching file")}${cut}` : "";
    for (const other of document.querySelectorAll(".ca-unfiltered")) other.hidden = active;
  }

  input.addEventListener("input", update);
  // A match on this very page has to be shown again before the browser can scroll to it.
  matches.addEventListener("click", (event) => {
    if (event.target.pathname !== location.pathname) return;
    input.value = "";
    update();
  });
  addEventListener("pageshow", () => input.value && update());
  filter.hidden = false;
})();
