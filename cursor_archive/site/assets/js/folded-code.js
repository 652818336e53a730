// The theme measures each code block to give it a copy button, which lays out a long page hundreds of
// times. So blocks out of sight step aside while it starts, and get the same button from here.
(() => {
  const OUT_OF_SIGHT = ":is(.ca-transcript details:not([open]), .ca-change:nth-child(n + 6)) pre > code";
  const blocks = [...document.querySelectorAll(OUT_OF_SIGHT)];
  const places = blocks.map((code) => code.parentElement);
  for (const code of blocks) code.remove();
  let count = 0;

  function putBack(pre, code) {
    pre.id = `__folded_${count++}`;
    const button = Object.assign(document.createElement("button"), {
      className: "md-code__button",
      title: "Copy to clipboard",
    });
    Object.assign(button.dataset, { mdType: "copy", clipboardTarget: `#${pre.id} > code` });
    const holder = Object.assign(document.createElement("nav"), { className: "md-code__nav" });
    holder.append(button);
    code.tabIndex = 0;
    pre.append(holder, code);
  }

  addEventListener("load", () => {
    places.forEach((pre, index) => putBack(pre, blocks[index]));
    document.querySelector(".ca-change:target")?.scrollIntoView();
  });
  addEventListener("ca-filled", ({ target }) => {
    for (const code of target.querySelectorAll("pre > code")) putBack(code.parentElement, code);
  });
})();
