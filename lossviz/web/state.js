// The one owner of what the visitor has chosen. It knows no rules: Python applies each action, and
// the frame that comes back says what the settings have become.

const MOST_UNDOS = 100;
const MOST_ACTIONS = 97; // With "overflow" and the live one, within MAX_ACTIONS in stream.py.
const MOST_CHARACTERS = 50_000; // Of the actions in one message: see MAX_MESSAGE in frames.py.
const LONGEST_TEXT = 16_000; // As in values.py.
const NEVER_UNDONE = ["shelf", "present"];

/**
 * Still too long to be accepted, so that Python names the limit, but short enough to be sent.
 * @param {string} text
 */
export const cutOff = (text) => (text.length > LONGEST_TEXT ? [...text].slice(0, LONGEST_TEXT + 1).join("") : text);

export const keyOf = ({ settings, actions }) =>
  JSON.stringify([Object.entries(settings).sort(), actions]);

// Events: "change", whenever another frame is wanted; "interrupt", when all the settings are
// replaced; and "settle", when the settings are known again after an action.
export class State extends EventTarget {
  settings = {}; // As text, and only those not at their defaults.
  link = null;
  undos = []; // For each step, the earlier text of each setting that it changed, or null.
  undosOwed = 0; // Asked for while the step to take back was still on its way.
  done = []; // Actions whose outcome is still on its way.
  live = null; // The action under the hand, which may yet change.
  hover = null;
  oneSliderAtATime = false; // For a host that has no frames for two moved together.
  checkpoints = []; // Each is the key of a frame, how many of `done` it includes, and whether it has the shelf.

  get request() {
    const request = this.requestFor(this.live ? [...this.done, this.live] : this.done);
    if (this.hover !== null && !this.isWaiting) request.settings.hover = String(this.hover);
    return request;
  }

  // For the outcome of an action. A wish for any other frame would cancel that one.
  get isWaiting() {
    return this.checkpoints.length > 0 && !this.live;
  }

  // A slider's move is simply a setting, so its frames can be asked for ahead and shared.
  requestFor(actions) {
    const [settings, rest] = [{ ...this.settings }, [...actions]];
    while (rest[0]?.[0] === "slide") {
      const [, key, text] = rest.shift();
      if (this.oneSliderAtATime) for (const other in settings) delete settings[other];
      settings[key] = text;
    }
    if (!rest.length) delete settings.shelf; // Only actions use it, and it is each visitor's own.
    return { settings, actions: rest };
  }

  preview(...action) {
    const isAnotherPlaying = this.live && this.live[1] !== action[1];
    if (isAnotherPlaying && this.oneSliderAtATime) this.announce("interrupt");
    if (isAnotherPlaying) this.commit();
    this.live = action;
    this.announce("change");
  }

  commit() {
    if (!this.live) return;
    const action = this.live;
    this.live = null;
    this.record(action);
  }

  cancel() {
    this.live = null;
    this.announce("change");
  }

  // Goes back to the last settings that had a frame, or every later request would fail as well.
  abandon() {
    Object.assign(this, { done: [], checkpoints: [], undosOwed: 0, live: null });
    this.announce("interrupt");
    this.announce("change");
  }

  act(...action) {
    if (this.live) this.done.push(this.live);
    this.live = null;
    this.record(action.map((part) => (typeof part === "string" ? cutOff(part) : part)));
  }

  // An action after which nothing that was under way should go on.
  replace(...action) {
    this.live = this.hover = null;
    this.announce("interrupt");
    this.record(action);
  }

  restore({ settings, undos, done = [] }, ...action) {
    Object.assign(this, { settings, undos, undosOwed: 0, done, checkpoints: [], link: null });
    this.replace(...action);
  }

  undo() {
    this.commit();
    if (this.done.length) this.undosOwed++;
    else if (this.undos.length) this.replace("undo", this.undos.pop());
    else if (this.settings.edits) this.act("gesture", "undo", 0, 0, 0);
  }

  /**
   * A setting's text, counting what has been set but not yet answered.
   * @param {string} key
   */
  latest(key) {
    const pending = this.done.findLast(([verb, name]) => verb === "set" && name === key);
    return pending?.[2] ?? this.settings[key] ?? "";
  }

  point(id) {
    if (id === this.hover) return;
    this.hover = id;
    this.announce("change");
  }

  record(action) {
    const [verb, key] = this.done.at(-1) ?? [];
    // Only a slider's last place counts, so a held key cannot fill the list while Python is away.
    if (verb === "slide" && action[0] === verb && action[1] === key) {
      this.done.pop();
      this.checkpoints = this.checkpoints.filter(({ count }) => count <= this.done.length);
    }
    const isTooMuch = this.done.length >= MOST_ACTIONS || JSON.stringify([this.done, action]).length > MOST_CHARACTERS;
    if (action.length && !isTooMuch) this.done.push(action);
    else if (action.length && this.done.at(-1)?.[0] !== "overflow") this.done.push(["overflow"]);
    const request = this.requestFor(this.done);
    this.checkpoints.push({ key: keyOf(request), count: this.done.length, hasShelf: request.actions.length > 0 });
    this.hover = null;
    this.announce("change");
  }

  // Take over the settings of the latest checkpoint whose frame has come.
  catchUp(cache) {
    const reached = this.checkpoints.findLast(({ key }) => cache.has(key));
    if (!reached) return;
    const frame = cache.get(reached.key);
    this.noteStep(this.done.splice(0, reached.count), frame);
    const { shelf } = reached.hasShelf ? frame.state : this.settings;
    this.settings = { ...frame.state, shelf };
    if (!shelf) delete this.settings.shelf;
    this.link = frame.link;
    this.checkpoints = [];
    const settled = keyOf(this.requestFor([]));
    if (!frame.values.notice.text) cache.set(settled, frame);
    if (this.done.length) return this.record([]);
    this.announce("settle", frame);
    this.announce("change");
    if (!this.undosOwed) return;
    this.undosOwed--;
    this.undo();
  }

  /**
   * Undo passes over a control that is simply set, since she can as simply set it back.
   * @param {Array[]} actions
   * @param {{state: Object<string, string>, data_keys: string[]}} frame
   */
  noteStep(actions, { state, data_keys }) {
    const keys = Object.keys({ ...this.settings, ...state });
    const changed = keys.filter((key) => this.settings[key] !== state[key] && !NEVER_UNDONE.includes(key));
    if (changed.includes("upload")) this.undos = []; // They were steps on a file that has gone.
    const isArrival = this.link === null;
    if (isArrival || changed.includes("upload") || changed.every((key) => key === "chosen")) return;
    const isStep = ([verb, what]) => {
      if (verb === "set") return changed.includes("edits") || data_keys.includes(what);
      return verb !== "slide" && verb !== "undo" && what !== "undo";
    };
    if (!actions.some(isStep)) return;
    const earlier = Object.fromEntries(changed.map((key) => [key, this.settings[key] ?? null]));
    this.undos = [...this.undos, earlier].slice(-MOST_UNDOS);
  }

  announce(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
