// Messages to responder.py, in a worker or a kernel, where Python answers one at a time.

/** @import { Connection, FrameClient, Request } from "./client.js" */

/** @type {(file: File) => Promise<string>} */
const base64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onerror = () => reject(reader.error);
    reader.onload = () => resolve(String(reader.result).split("base64,")[1] ?? "");
    reader.readAsDataURL(file);
  });

export class Channel {
  /** @type {Map<string, (text: string) => void>} */ unanswered = new Map(); // By each message's id.
  /** @type {Map<FrameClient, {scene: string, view: string}>} */ queue = new Map();
  /** @type {string[]} */ closed = []; // Views that Python can forget. It hears of them with the next wish.
  isWorking = false;

  /** @param {(envelope: {id: string, message: object}) => void} post The answer goes to `hear`. */
  constructor(post) {
    this.post = post;
  }

  /** @param {{id: string, text: string}} answer */
  hear({ id, text }) {
    this.unanswered.get(id)?.(text);
    this.unanswered.delete(id);
  }

  /** @param {object} message */
  async ask(message) {
    const id = String(Math.random()); // Several views of a notebook hear each answer.
    const answer = new Promise((resolve) => this.unanswered.set(id, resolve));
    this.post({ id, message });
    const { result, error } = JSON.parse(await answer);
    if (error) throw new Error(error);
    return result;
  }

  /** What a Panel needs of its host. @param {{scene: string, maxBytes: number, tooLarge: string}} about */
  host({ scene, maxBytes, tooLarge }) {
    return {
      connect: (/** @type {string} */ name) => this.connect(name),
      /** @type {(name: string, request: Request) => Promise<Blob>} */
      download: async (name, request) => {
        const text = atob(await this.ask({ kind: "download", scene, name, request }));
        return new Blob([Uint8Array.from(text, (byte) => byte.charCodeAt(0))]);
      },
      /** @type {(file: File | null, replaces: string) => Promise<string>} */
      upload: async (file, replaces) => {
        if (!file) return this.ask({ kind: "withdraw", token: replaces });
        if (file.size > maxBytes) throw new Error(`${file.name}: ${tooLarge}`);
        return this.ask({ kind: "upload", name: file.name, content: await base64(file), replaces });
      },
    };
  }

  /** @type {(scene: string) => Connection} */
  connect(scene) {
    const view = String(Math.random());
    return {
      serve: (client) => {
        this.queue.set(client, { scene, view });
        if (!this.isWorking) this.work();
      },
      close: (client) => {
        this.queue.delete(client);
        this.closed.push(view);
      },
    };
  }

  /** Frames on screen come first. Each answer is short, so those never wait for long. */
  async work() {
    this.isWorking = true;
    while (this.queue.size) {
      const waiting = [...this.queue];
      const [client, address] = waiting.find(([each]) => each.lacking().now) ?? waiting[0];
      const wish = client.wish();
      this.queue.delete(client);
      if (!wish.now && !wish.stops.length) continue;
      this.queue.set(client, address); // At the back, so that views take turns.
      try {
        const reply = await this.ask({ kind: "wish", wish, ...address, closed: this.closed.splice(0) });
        if (this.queue.has(client)) client.receive(reply);
      } catch (error) {
        if (client.request.settings === wish.settings) this.queue.delete(client); // It would only fail again.
        if (wish.now && error instanceof Error) client.view.onproblem(error.message);
      }
    }
    this.isWorking = false;
  }
}
