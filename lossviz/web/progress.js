// Which steps she has done. It stays in her own browser.

import { keep, recall } from "./keeping.js";

/** @returns {Record<string, number[]>} The numbers of the steps, by their topic's name. */
export const readProgress = () => recall("progress") ?? {};

export const clearProgress = () => keep("progress", null);

/** @type {(topic: string, step: number) => void} */
export function markDone(topic, step) {
  const progress = readProgress();
  keep("progress", { ...progress, [topic]: [...new Set([...(progress[topic] ?? []), step])] });
}
