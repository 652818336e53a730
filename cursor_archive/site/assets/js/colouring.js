// Colours the code that the build left plain, as it comes into view. Only then is highlight.js loaded.
(() => {
  // Some grammars are quadratic in the length of a line.
  const LONGEST_BLOCK = 200000;
  const LONGEST_LINE = 2000;
  const library = new URL("highlight.min.js", document.currentScript.src);
  let loaded;

  function load() {
    return new Promise((resolve) => {
      document.head.append(Object.assign(document.createElement("script"), { src: library, onload: resolve }));
    });
  }

  async function colour(code) {
    const text = code.textContent;
    if (text.length > LONGEST_BLOCK || text.split("\n").some((line) => line.length > LONGEST_LINE)) return;
    await (loaded ??= load());
    const language = code.dataset.language;
    if (!hljs.getLanguage(language) || code.querySelector("mark")) return;
    code.innerHTML = hljs.highlight(text, { language, ignoreIllegals: true }).value;
  }

  const observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting) continue;
      observer.unobserve(target);
      colour(target);
    }
  }, { rootMargin: "400px" });
  for (const code of document.querySelectorAll(".ca code[data-language]")) observer.observe(code);
})();
