// A host's link to desk.py, where Python answers one message at a time.
//
// Each view keeps only its latest wish. Frames on screen are asked for first, then those ahead.

import { patched } from "./feed.js";
import { keyOf } from "./state.js";

const keyAt = ({ settings, slider }, stop) => keyOf({ settings: { ...settings, [slider]: stop }, actions: [] });

function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onerror: () => reject(reader.error) });
    reader.onload = () => resolve(reader.result.split("base64,")[1] ?? "");
    reader.readAsDataURL(file);
  });
}

export class Line {
  name = String(Math.random());
  wishes = new Map(); // By source.
  frames = new Map(); // The latest of each scene.

  // `send(message)` gives a promise of Python's answer, as text.
  constructor(send) {
    this.send = send;
  }

  async ask(message) {
    const { result, error } = JSON.parse(await this.send(message));
    if (error) throw new Error(error);
    return result;
  }

  // What a Panel needs of its host.
  host({ scene, maxBytes, tooLarge }) {
    return {
      source: (name) => this.source(name),
      download: async (name, request) => {
        const text = atob(await this.ask({ kind: "download", scene, name, request }));
        return new Blob([Uint8Array.from(text, (byte) => byte.charCodeAt(0))]);
      },
      upload: async (file, replaces) => {
        if (!file) return this.ask({ kind: "withdraw", token: replaces });
        if (file.size > maxBytes) throw new Error(`${file.name}: ${tooLarge}`);
        return this.ask({ kind: "upload", name: file.name, content: await base64(file), replaces });
      },
    };
  }

  source(scene) {
    const source = {
      scene,
      wish: (wish) => {
        this.wishes.set(source, { ...wish });
        this.work();
      },
      close: () => this.wishes.delete(source),
    };
    return source;
  }

  next() {
    const wishes = [...this.wishes];
    return wishes.find(([, { now }]) => now) ?? wishes.find(([, { stops }]) => stops.length);
  }

  async work() {
    if (this.isWorking) return;
    this.isWorking = true;
    for (let next; (next = this.next()); ) {
      const [source, wish] = next;
      try {
        const reply = await this.ask({ kind: "wish", scene: source.scene, wish, line: this.name });
        this.receive(source, wish, reply);
      } catch (error) {
        if (this.wishes.get(source) === wish) this.wishes.delete(source);
        if (wish.now) source.onproblem(error.message); // A frame ahead can be asked for again.
      }
    }
    this.isWorking = false;
  }

  receive(source, asked, reply) {
    const frames = reply.map(([id, stop, patch]) => {
      this.frames.set(source.scene, patched(this.frames.get(source.scene), patch));
      return [id, stop, this.frames.get(source.scene)];
    });
    const wish = this.wishes.get(source);
    if (!wish) return;
    // A newer wish may have asked again for what was on its way.
    const come = new Set(reply.map(([, stop]) => (stop === null ? keyOf(asked) : keyAt(asked, stop))));
    wish.now &&= !come.has(keyOf(wish));
    wish.stops = wish.stops.filter((stop) => !come.has(keyAt(wish, stop)));
    this.wishes.delete(source); // It goes to the back, so that views take turns.
    this.wishes.set(source, wish);
    source.onframes(frames);
  }
}
