// What the other scripts share. They are joined in the order of their names.
const archivePage = (() => {
  const article = document.querySelector("article") ?? document.body;
  const transcript = document.querySelector(".ca-transcript");
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  /** A path as the filters compare it. */
  const plain = (text) => text.normalize().toLowerCase().replaceAll("\\", "/");

  /** The height in the window at which the header and the toolbar end, once they stick. */
  function readingLine() {
    const heights = [...document.querySelectorAll(".md-header, .ca-toolbar")].map((bar) => bar.offsetHeight);
    return heights.reduce((sum, height) => sum + height, 0);
  }

  /** The top of an element in the window. One that is hidden stands where the next visible one does. */
  function topOf(element) {
    let shown = element;
    while (!shown.checkVisibility()) {
      const next = shown.nextElementSibling;
      if (!next && shown.parentElement.checkVisibility()) return shown.parentElement.getBoundingClientRect().bottom;
      shown = next ?? shown.parentElement;
    }
    return shown.getBoundingClientRect().top;
  }

  /** How many of these elements, which are in the page's order, begin above `height`. */
  function countAbove(elements, height) {
    let [low, high] = [0, elements.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (topOf(elements[middle]) < height) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  function blockBeingRead() {
    const blocks = [...transcript.querySelectorAll(":scope > :not(.ca-run), :scope > .ca-run > *")];
    return blocks[countAbove(blocks, readingLine() + 1) - 1];
  }

  /** The data in one of the site's compressed scripts. The search's script, which comes later, unpacks it. */
  async function load(address) {
    if (!window.sessionSearch) await new Promise((done) => addEventListener("DOMContentLoaded", done));
    // The query keeps a browser from answering with what it had before the site was rebuilt.
    return sessionSearch.unpack(`${address}?${Date.now()}`);
  }

  return { article, transcript, make, plain, readingLine, topOf, countAbove, blockBeingRead, load };
})();
