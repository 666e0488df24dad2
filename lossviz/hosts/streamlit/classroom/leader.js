// The teacher's side of a class. Its secret stays in this browser's storage, and goes only to the socket.

import { tabStorage } from "../../../web/address.js";
import { saveFile } from "../../../web/dom.js";
import { keep, recall } from "../../../web/keeping.js";
import { classSocket, randomToken } from "./membership.js";

/** @import { Place } from "../../../web/lecture.js" */

const LEADS_HERE = "lossviz leads"; // Another tab, opened to look ahead, must not move the class.
const LIFETIME = 3 * 3600_000; // As in rooms.py.
const OFFLINE = "The server cannot be reached, so the phones cannot follow. Trying again…";

export class Leader {
  /** @type {import("../lasting.js").LastingSocket | undefined} */ socket;
  /** @type {Record<string, any>} */ record = {};
  /** @type {Record<string, any>} */ status = {}; // As `Teacher.news` writes it.
  /** @type {Record<string, any>} */ results = {};
  /** @type {object | undefined} */ showing;
  problem = "";
  isSaving = false;
  isEnding = false;
  onchange = () => {};

  /** @param {string} base */
  constructor(base) {
    this.base = base;
  }

  get isLeading() {
    return Boolean(this.socket && this.record.run);
  }

  get code() {
    return this.record.code;
  }

  /** Where this browser left its class, if it has one. @returns {Place | undefined} */
  get place() {
    const record = recall("teacher");
    return record && Date.now() - record.ledAt < LIFETIME ? record.place : undefined;
  }

  start() {
    this.socket?.send({ end: true });
    const [number] = crypto.getRandomValues(new Uint32Array(1));
    this.connect({ code: String(100_000 + (number % 900_000)), secret: randomToken() });
  }

  /** @param {boolean} fromAnyTab */
  resume(fromAnyTab) {
    const record = recall("teacher");
    if (record && this.place && !this.socket && (fromAnyTab || tabStorage()[LEADS_HERE] === record.code))
      this.connect(record);
  }

  /** @param {Record<string, any>} record */
  connect(record) {
    this.disconnect();
    Object.assign(this, { record, status: {}, results: {}, problem: "", isSaving: false, isEnding: false });
    tabStorage()[LEADS_HERE] = record.code;
    const page = new URL("..", this.base).href;
    this.socket = classSocket(this.base, record.code, {
      onopen: () => this.socket?.send({ teacher: record.secret, run: record.run, page }),
      onlost: () => this.report(OFFLINE),
      onmessage: (message) => this.hear(message),
    });
  }

  /** @param {Record<string, any>} message */
  hear({ run, status, results, csv, problem, delay, gone }) {
    if (run) this.arrive(run);
    if (status) Object.assign(this.status, status);
    if (results) this.results = results;
    if (csv) this.download(csv);
    if (gone) this.forget();
    if (gone || problem || delay) this.report(this.isEnding ? "" : (gone ?? problem ?? delay));
    else if (run || status || results) this.onchange();
  }

  /** @param {string} run */
  arrive(run) {
    this.problem = "";
    this.record.run = run;
    keep("teacher", this.record);
    if (this.isSaving) this.save();
    if (this.isEnding) this.end();
    else if (this.showing) this.socket?.send(this.showing);
  }

  /** @type {(place: Place, link: string | null) => void} */
  show(place, link) {
    this.showing = { show: [place.name, place.index, place.stage], link };
    if (place.stage === "ask") this.results = {};
    if (this.problem !== OFFLINE) this.problem = "";
    if (!this.socket) return;
    Object.assign(this.record, { place, ledAt: Date.now() });
    if (this.isLeading) keep("teacher", this.record);
    this.socket.send(this.showing);
  }

  save() {
    this.isSaving = true;
    this.socket?.send({ save: true });
  }

  /** @param {string} csv */
  download(csv) {
    this.isSaving = false;
    saveFile(new Blob([csv], { type: "text/csv" }), `lossviz-class-${this.code}.csv`);
  }

  end() {
    this.isEnding = true;
    this.socket?.send({ end: true });
  }

  /** @param {string} problem */
  report(problem) {
    this.problem = problem;
    this.onchange();
  }

  forget() {
    if (recall("teacher")?.code === this.code) keep("teacher", null);
    this.disconnect();
  }

  /** The class goes on without her, until she resumes it. */
  disconnect() {
    this.socket?.close();
    this.socket = undefined;
  }
}
