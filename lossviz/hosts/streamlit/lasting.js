// A socket that opens again whenever it is dropped, or goes quiet.

/** @typedef {{onopen(): void, onlost(): void, onmessage(message: any): void}} Listener */

const PAUSE = 500;

export class LastingSocket {
  /** @type {WebSocket | undefined} */ socket;
  timer = 0;
  heardAt = 0;

  /**
   * @param {string} url
   * @param {Listener} listener
   * @param {number} longestSilence A lost Wi-Fi signal closes nothing: the server simply goes quiet.
   */
  constructor(url, listener, longestSilence) {
    this.url = url.replace(/^http/, "ws");
    this.listener = listener;
    this.longestSilence = longestSilence;
    this.open();
  }

  get isOpen() {
    return this.socket?.readyState === WebSocket.OPEN;
  }

  open() {
    this.heardAt = Date.now(); // Unlike performance.now(), this runs on while a phone sleeps.
    this.checkSilence();
    document.addEventListener("visibilitychange", this.checkSilence);
    this.socket = new WebSocket(this.url);
    this.socket.onopen = () => this.listener.onopen();
    this.socket.onclose = () => this.reopen();
    this.socket.onmessage = ({ data }) => {
      this.heardAt = Date.now();
      this.listener.onmessage(JSON.parse(data));
    };
  }

  checkSilence = () => {
    clearTimeout(this.timer);
    const left = this.heardAt + this.longestSilence - Date.now();
    if (left > 0) this.timer = setTimeout(this.checkSilence, left);
    else this.reopen();
  };

  reopen() {
    this.close();
    this.timer = setTimeout(() => this.open(), PAUSE);
    this.listener.onlost();
  }

  /** While it is closed, a message is dropped. @param {object} message */
  send(message) {
    if (this.isOpen) this.socket?.send(JSON.stringify(message));
  }

  close() {
    clearTimeout(this.timer);
    document.removeEventListener("visibilitychange", this.checkSilence);
    if (!this.socket) return;
    Object.assign(this.socket, { onopen: null, onmessage: null, onclose: null });
    this.socket.close();
  }
}
