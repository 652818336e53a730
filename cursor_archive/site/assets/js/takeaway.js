// "Copy as context" and "Download Markdown", from the scripts that downloads.py writes.
(() => {
  const toolbar = document.querySelector(".ca-toolbar[data-texts]");
  if (!toolbar) return;
  const SHOWN_MS = 4000;
  const { make } = archivePage;
  const notice = document.querySelector(".ca-toast");
  let timer;

  function say(message) {
    notice.textContent = message;
    clearTimeout(timer);
    timer = setTimeout(() => (notice.textContent = ""), SHOWN_MS);
  }

  async function whole(format) {
    const textOf = async (address) => (await archivePage.load(address))[format];
    const parts = await Promise.all(toolbar.dataset.texts.split(" ").map(textOf)).catch(() => {
      throw new Error("the site lacks a file of this session");
    });
    return parts.filter((text) => text.trim()).join("\n");
  }

  /** A site that is served without HTTPS gets no clipboard, but for this older way. */
  function copyByCommand(text) {
    function fill(event) {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    }
    document.addEventListener("copy", fill);
    const isCopied = document.execCommand("copy");
    document.removeEventListener("copy", fill);
    if (!isCopied) throw new Error("the browser refused the clipboard");
  }

  async function copy() {
    const text = whole("prose");
    try {
      // Safari allows it only during the click, so it is given the promise of the text.
      const blob = text.then((prose) => new Blob([prose], { type: "text/plain" }));
      blob.catch(() => {});
      await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    } catch {
      copyByCommand(await text);
    }
    say(`Copied ${(await text).length.toLocaleString("en")} characters`);
  }

  async function download({ currentTarget: button }) {
    const href = URL.createObjectURL(new Blob([await whole("markdown")], { type: "text/markdown" }));
    make("a", { href, download: button.dataset.caDownload }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }

  for (const [selector, action, verb] of [["[data-ca-copy]", copy, "copied"], ["[data-ca-download]", download, "saved"]]) {
    toolbar.querySelector(selector).addEventListener("click", (event) => {
      action(event).catch((error) => say(`Not ${verb}: ${error.message}`));
    });
  }
})();
