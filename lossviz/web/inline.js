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
    const resolved = (/** @type {string} */ name) => new URL(name, `file:///${path}`).pathname.slice(1);
    addresses[path] ??= URL.createObjectURL(
      new Blob([sources[path].replace(/ from "(.+)";$/gm, (_, name) => ` from "${addressOf(resolved(name))}";`)], {
        type: "text/javascript",
      }),
    );
    return addresses[path];
  }

  return import(addressOf(entry));
}
