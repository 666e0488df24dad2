// The one owner of what the visitor has chosen. It knows no rules: Python applies each action, and
// the frame that comes back says what the settings have become.

const MOST_UNDOS = 100;
const MOST_ACTIONS = 98; // With the live one, within MAX_ACTIONS in stream.py.

export const keyOf = ({ settings, actions }) =>
  JSON.stringify([Object.entries(settings).sort(), actions]);

// Events: "change", whenever another frame is wanted; "interrupt", when all the settings are
// replaced; and "settle", when the settings are known again after an action.
export class State extends EventTarget {
  settings = {}; // As text, and only those not at their defaults.
  link = null;
  undos = []; // Earlier values of `edits`.
  done = []; // Actions whose outcome is still on its way.
  live = null; // The action under the hand, which may yet change.
  hover = null;
  oneSliderAtATime = false; // For a host that has no frames for two moved together.
  checkpoints = []; // Each is the key of a frame, and how many of `done` it includes.

  get request() {
    const request = this.requestFor(this.live ? [...this.done, this.live] : this.done);
    if (this.hover !== null) request.settings.hover = String(this.hover);
    return request;
  }

  // A slider's move is simply a setting, so its frames can be asked for ahead and shared.
  requestFor(actions) {
    const [settings, rest] = [{ ...this.settings }, [...actions]];
    while (rest[0]?.[0] === "slide") {
      const [, key, text] = rest.shift();
      if (this.oneSliderAtATime) for (const other in settings) delete settings[other];
      settings[key] = text;
    }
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

  act(...action) {
    if (this.live) this.done.push(this.live);
    this.live = null;
    this.record(action);
  }

  // An action after which nothing that was under way should go on.
  replace(...action) {
    this.live = this.hover = null;
    this.announce("interrupt");
    this.record(action);
  }

  restore({ settings, undos }, ...action) {
    Object.assign(this, { settings, undos, done: [], checkpoints: [] });
    this.replace(...action);
  }

  undo() {
    if (this.undos.length) this.act("set", "edits", this.undos.pop());
    else this.act("gesture", "undo", 0, 0, 0);
  }

  point(id) {
    if (id === this.hover) return;
    this.hover = id;
    this.announce("change");
  }

  record(action) {
    if (action.length && this.done.length < MOST_ACTIONS) this.done.push(action);
    this.checkpoints.push({ key: keyOf(this.requestFor(this.done)), count: this.done.length });
    this.hover = null;
    this.announce("change");
  }

  // Take over the settings of the latest checkpoint whose frame has come.
  catchUp(cache) {
    const reached = this.checkpoints.findLast(({ key }) => cache.has(key));
    if (!reached) return;
    const frame = cache.get(reached.key);
    this.noteEdits(this.done.splice(0, reached.count), frame.state.edits ?? "");
    [this.settings, this.link, this.checkpoints] = [frame.state, frame.link, []];
    const settled = keyOf(this.requestFor([]));
    if (!frame.values.notice.text) cache.set(settled, frame);
    if (this.done.length) return this.record([]);
    this.announce("settle", frame);
    this.announce("change");
  }

  noteEdits(actions, edits) {
    const before = this.settings.edits ?? "";
    const did = (kind, second) => actions.some((each) => each[0] === kind && second(each[1]));
    if (edits === before || did("set", (key) => key === "edits")) return;
    if (did("gesture", (verb) => verb !== "undo")) {
      this.undos = [...this.undos, before].slice(-MOST_UNDOS);
    } else this.undos = [];
  }

  announce(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
