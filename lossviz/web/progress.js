// Which steps she has done. It stays in her own browser.

const KEY = "lossviz progress";

/** @returns {Record<string, number[]>} The numbers of the steps, by their topic's name. */
export function readProgress() {
  try {
    return JSON.parse(localStorage[KEY] ?? "{}");
  } catch {
    return {}; // Storage is refused in some embedded pages.
  }
}

/** @param {Record<string, number[]>} progress */
export function writeProgress(progress) {
  try {
    localStorage[KEY] = JSON.stringify(progress);
  } catch {
    // The steps work without it.
  }
}

/** @type {(topic: string, step: number) => void} */
export function markDone(topic, step) {
  const progress = readProgress();
  writeProgress({ ...progress, [topic]: [...new Set([...(progress[topic] ?? []), step])] });
}
