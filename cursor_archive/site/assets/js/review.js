// The Changes view: its filter, the file being read, and the files that this reader has ticked off.
(() => {
  const view = document.querySelector(".ca-changes");
  if (!view) return;
  const KEY = `cursor-archive.viewed.${view.dataset.review}`;
  const { make, plain } = archivePage;
  const tools = view.querySelector(".ca-review-tools");
  const filter = tools.querySelector("input");
  const links = [...view.querySelectorAll(".ca-folders a")];
  const linkOf = new Map(links.map((link) => [link.hash.slice(1), link]));
  const files = [...view.querySelectorAll(".ca-change")];

  /** By file, its last edit when it was ticked. A browser can refuse storage, and then ticks do not last. */
  function stored() {
    try {
      return JSON.parse(localStorage.getItem(KEY)) ?? {};
    } catch {
      return {};
    }
  }

  function store(id, lastEdit) {
    try {
      localStorage.setItem(KEY, JSON.stringify({ ...stored(), [id]: lastEdit }));
    } catch {}
  }

  function showStatus() {
    const matching = links.filter((link) => !link.hidden).length;
    const viewed = view.querySelectorAll(".ca-is-viewed").length;
    tools.querySelector("p").textContent = filter.value.trim()
      ? `${matching} of ${links.length} files match`
      : `${viewed} of ${files.length} viewed${files.length < links.length ? " on this page" : ""}`;
  }

  function addTick(file, viewed) {
    const link = linkOf.get(file.id);
    const lastEdit = [...file.querySelectorAll(".ca-edit")].at(-1)?.hash ?? "";
    const box = make("input", { type: "checkbox", checked: viewed[file.id] === lastEdit, ariaLabel: `Viewed ${link.title}` });
    const [holder, track, label] = [make("div", { className: "ca-viewable" }), make("div", { className: "ca-viewed-track" }), make("label")];
    label.append(box, "Viewed");
    track.append(label);
    file.replaceWith(holder);
    holder.append(file, track);
    link.classList.toggle("ca-is-viewed", box.checked);
    if (box.checked) file.open = false;
    box.addEventListener("change", () => {
      file.open = !box.checked;
      link.classList.toggle("ca-is-viewed", box.checked);
      store(file.id, box.checked ? lastEdit : undefined);
      showStatus();
    });
    // Folding a long file from its middle would leave the reader far below it.
    holder.addEventListener("click", ({ target }) => {
      if (target.closest("summary, label") && file.getBoundingClientRect().top < 0) file.scrollIntoView();
    });
  }

  function applyFilter() {
    const words = plain(filter.value).split(/\s+/).filter(Boolean);
    for (const link of links) link.hidden = !words.every((word) => plain(link.title).includes(word));
    for (const file of files) file.parentElement.hidden = linkOf.get(file.id).hidden;
    for (const folder of view.querySelectorAll(".ca-folders > div")) folder.hidden = !folder.querySelector("a:not([hidden])");
    showStatus();
  }

  const reading = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) linkOf.get(target.id).ariaCurrent = isIntersecting ? "true" : null;
  }, { rootMargin: "-10% 0px -89% 0px" });

  const viewed = stored();
  for (const file of files) {
    addTick(file, viewed);
    reading.observe(file);
  }
  filter.addEventListener("input", applyFilter);
  tools.hidden = false;
  applyFilter();
})();
