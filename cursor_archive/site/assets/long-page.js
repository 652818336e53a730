// The theme restyles the whole page several times as it starts, so a long transcript shows only its first
// blocks until then. A page that opens part of the way down needs them all.
(() => {
  if (location.hash || performance.getEntriesByType("navigation")[0]?.type !== "navigate") return;
  const { classList } = document.currentScript.parentElement;
  const showAll = () => classList.remove("ca-starting");
  classList.add("ca-starting");
  // On the window, so that it comes after the theme's own listener.
  addEventListener("DOMContentLoaded", showAll);
  // A load that stalls, or is stopped, never gets that far.
  setTimeout(showAll, 1500);
})();
