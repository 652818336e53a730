// Colours the code that the build left plain, as it comes into view. Only then is highlight.js loaded.
(() => {
  // Some grammars are quadratic in the length of a line.
  const LONGEST_BLOCK = 200000;
  const LONGEST_LINE = 2000;
  const LONGEST_DIFF = 500000;
  const library = new URL("highlight.min.js", document.currentScript.src);
  let loaded;

  function load() {
    return new Promise((resolve) => {
      document.head.append(Object.assign(document.createElement("script"), { src: library, onload: resolve, onerror: resolve }));
    });
  }

  /** A function from code to HTML, unless the text is too long or its language unknown. */
  async function highlighter(text, language) {
    const isTooLong = text.length > LONGEST_BLOCK || text.split("\n").some((line) => line.length > LONGEST_LINE);
    if (isTooLong || language === "text") return;
    await (loaded ??= load());
    if (window.hljs?.getLanguage(language)) return (code) => hljs.highlight(code, { language, ignoreIllegals: true }).value;
  }

  /** Line numbers make a diff wrap anew. One that the reader has passed must not push away what they read. */
  function inPlace(code, change) {
    const { top, bottom } = code.getBoundingClientRect();
    change();
    if (top < 0 && bottom < archivePage.readingLine() + 60) scrollBy(0, code.getBoundingClientRect().bottom - bottom);
  }

  async function colour(code) {
    const text = code.textContent;
    const highlight = await highlighter(text, code.dataset.diff ?? code.dataset.language);
    if (code.dataset.diff) {
      if (text.length <= LONGEST_DIFF) inPlace(code, () => archiveDiffs.decorate(code, highlight));
    } else if (highlight && !code.querySelector("mark")) code.innerHTML = highlight(text);
  }

  const observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting) continue;
      observer.unobserve(target);
      colour(target);
    }
  }, { rootMargin: "400px" });

  function watch(root) {
    for (const code of root.querySelectorAll(".ca code:is([data-language], [data-diff])")) observer.observe(code);
  }

  watch(document);
  addEventListener("ca-filled", ({ target }) => watch(target));
})();
