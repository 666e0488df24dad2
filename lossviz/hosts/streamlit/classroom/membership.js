// What a teacher's browser and a student's have in common: a random token, and a socket.

import { LastingSocket } from "../lasting.js";

const LONGEST_SILENCE = 12_000; // Over two of the server's heartbeats: see members.py.

/** Browsers offer this without HTTPS, unlike randomUUID. */
export function randomToken() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @type {(base: string, code: string, listener: import("../lasting.js").Listener) => LastingSocket} */
export function classSocket(base, code, listener) {
  return new LastingSocket(`${base}class/${code}`, listener, LONGEST_SILENCE);
}
