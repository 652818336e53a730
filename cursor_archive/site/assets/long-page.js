// The theme restyles the whole page several times as it starts, so a long transcript shows only its first
// blocks until then. A page that opens part of the way down needs them all.
(() => {
  if (location.hash || performance.getEntriesByType("navigation")[0]?.type !== "navigate") return;
  const { classList } = document.currentScript.parentElement;
  classList.add("ca-starting");
  // On the window, so that it comes after the theme's own listener.
  addEventListener("DOMContentLoaded", () => classList.remove("ca-starting"));
})();
