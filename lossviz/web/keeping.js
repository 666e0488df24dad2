// Records that outlast the page, in this browser alone. Some embedded pages refuse them, and work without.

/** @type {(name: string) => Record<string, any> | null} */
export function recall(name) {
  try {
    return JSON.parse(localStorage[`lossviz ${name}`] ?? "null");
  } catch {
    return null;
  }
}

/** @type {(name: string, record: object | null) => void} */
export function keep(name, record) {
  try {
    if (record) localStorage[`lossviz ${name}`] = JSON.stringify(record);
    else delete localStorage[`lossviz ${name}`];
  } catch {
    // As above.
  }
}
