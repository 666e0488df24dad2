// Runs modules that travel inside one file, as a notebook's and a slide's must. Each gets an address
// of its own, and so keeps its own scope.

/**
 * @param {Record<string, string>} sources By their paths in the package.
 * @param {string} entry
 */
export function importInline(sources, entry) {
  /** @type {Record<string, string>} */
  const addresses = {};

  /** @type {(path: string) => string} */
  function addressOf(path) {
    if (!addresses[path]) {
      const linked = sources[path].replace(/ from "(.+)";$/gm, (_, relative) => {
        const imported = new URL(relative, `file:///${path}`).pathname.slice(1);
        return ` from "${addressOf(imported)}";`;
      });
      addresses[path] = URL.createObjectURL(new Blob([linked], { type: "text/javascript" }));
    }
    return addresses[path];
  }

  return import(addressOf(entry));
}
