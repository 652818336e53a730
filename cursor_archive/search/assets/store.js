// Loads the index's files, which index.py describes.
sessionSearch.store = (() => {
  const folder = new URL("data/", document.currentScript.src);
  const loaded = new Map();
  let catalogRequest = "catalog.js";

  function load(file, prepare = (data) => data) {
    if (!loaded.has(file)) loaded.set(file, sessionSearch.unpack(new URL(file, folder)).then(prepare));
    return loaded.get(file);
  }

  function numberSessions(data) {
    let position = 0;
    for (const session of data.sessions) {
      session.start = position;
      session.fieldEnds = session.fieldLengths.map((length) => (position += length));
      session.end = position;
    }
    return data;
  }

  const catalog = () => load(catalogRequest, numberSessions);

  // The preview says so.
  addEventListener("session-search-rebuilt", () => loaded.clear());

  /** Runs `work`, and once more with a fresh catalog if a file is gone: the site may have been rebuilt. */
  async function withRetry(work) {
    try {
      return await work();
    } catch {
      loaded.clear();
      catalogRequest = `catalog.js?${Date.now()}`;
      return work();
    }
  }

  /** `[word, before, steps]` for every key that begins with `prefix`. */
  async function keysFrom(prefix) {
    const { wordFiles } = await catalog();
    const end = `${prefix}\uffff`;
    const files = wordFiles.filter(([first], index) => first < end && (wordFiles[index + 1]?.[0] ?? end) > prefix);
    const contents = await Promise.all(files.map(([, name]) => load(`${name}.js`, Object.entries)));
    return contents
      .flat()
      .filter(([key]) => key.startsWith(prefix))
      .map(([key, steps]) => [key.slice(0, -2), key.at(-1), steps]);
  }

  /** The archive's words of so many letters. */
  async function wordsOfLength(length) {
    const name = (await catalog()).spellings[length];
    return name ? load(`${name}.js`, (text) => text.split(" ")) : [];
  }

  /** The passages stored together with the one at `position`, each with the position where it starts. */
  async function sheetAt(session, position) {
    const [, name] = session.sheets.findLast(([start]) => session.start + start <= position);
    return (await load(`${name}.js`)).map(([start, part, anchor, label, text, prompt]) => ({
      start: session.start + start,
      url: session.urls[part],
      anchor,
      label,
      text,
      prompt,
    }));
  }

  const pageUrl = (url) => new URL(`../../${url}`, folder);

  return { catalog, keysFrom, pageUrl, sheetAt, withRetry, wordsOfLength };
})();
