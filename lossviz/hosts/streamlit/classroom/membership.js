// What a teacher's browser and a student's have in common: a record to keep, and a socket.

import { LastingSocket } from "../lasting.js";

const LONGEST_SILENCE = 12_000; // Over two of the server's heartbeats: see members.py.

/** Browsers offer this without HTTPS, unlike randomUUID. */
export function randomToken() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @type {(name: string) => Record<string, any> | null} */
export function recall(name) {
  try {
    return JSON.parse(localStorage[`lossviz ${name}`] ?? "null");
  } catch {
    return null; // Storage is refused, so the record lasts only as long as the page.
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

/** @type {(base: string, code: string, listener: import("../lasting.js").Listener) => LastingSocket} */
export function classSocket(base, code, listener) {
  return new LastingSocket(`${base}class/${code}`, listener, LONGEST_SILENCE);
}
