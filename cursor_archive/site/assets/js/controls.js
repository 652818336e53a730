// The session page's toolbar, and unfolding the block that a link names.
(() => {
  const transcript = document.querySelector(".ca-transcript");
  if (!transcript) return;
  const proseSwitch = document.querySelector("[data-ca-prose]");

  function showProseOnly(wanted) {
    transcript.classList.toggle("ca-prose-only", wanted);
    proseSwitch.setAttribute("aria-pressed", wanted);
  }

  function reveal(hash) {
    const target = document.getElementById(hash.slice(1));
    if (!target || !transcript.contains(target)) return;
    if (!target.offsetParent) showProseOnly(false);
    for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) {
      fold.open = true;
    }
    target.scrollIntoView();
  }

  for (const button of document.querySelectorAll("[data-ca-open]")) {
    button.addEventListener("click", () => {
      const open = button.dataset.caOpen === "true";
      if (open) showProseOnly(false);
      for (const fold of transcript.querySelectorAll("details")) fold.open = open;
    });
  }
  proseSwitch.addEventListener("click", () => showProseOnly(proseSwitch.getAttribute("aria-pressed") !== "true"));
  document.querySelector(".ca-controls").hidden = false;

  addEventListener("hashchange", () => reveal(location.hash));
  // A search result is opened at its match, by the search's own script.
  if (!new URLSearchParams(location.search).has("mark")) reveal(location.hash);
})();
