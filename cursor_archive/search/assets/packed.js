// Loads a file that packing.py wrote. The session pages use it too.
sessionSearch.unpack = (() => {
  const ESCAPE = 0xd7;

  function bytesOf(text) {
    const bytes = new Uint8Array(text.length * 2);
    let [count, escaped] = [0, 0];
    for (let index = 0; index < bytes.length; index++) {
      const byte = (text.charCodeAt(index >> 1) >> (8 * (index & 1))) & 0xff;
      if (byte !== ESCAPE) bytes[count++] = escaped + byte;
      escaped = byte === ESCAPE ? ESCAPE : 0;
    }
    return bytes.subarray(0, count);
  }

  return async (address) => {
    const script = Object.assign(document.createElement("script"), { src: address });
    await new Promise((done) => document.head.append(Object.assign(script, { onload: done, onerror: done })));
    script.remove();
    if (!script.packed) throw new Error(`cannot load ${script.src}`);
    return JSON.parse(new TextDecoder().decode(sessionSearch.zstd.decompress(bytesOf(script.packed))));
  };
})();
