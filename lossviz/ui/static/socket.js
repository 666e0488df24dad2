// Asks the server for frames: one request at a time, so replies stay in order and none queue up.

export class FrameSocket {
  constructor(path, { onFrame, onOpen }) {
    this.url = new URL(path, location.href.replace(/^http/, "ws"));
    Object.assign(this, { onFrame, onOpen });
    this.connect();
  }

  connect() {
    this.asked = null;
    this.socket = new WebSocket(this.url);
    this.socket.onopen = () => this.onOpen();
    this.socket.onclose = () => (this.retry = setTimeout(() => this.connect(), 500));
    this.socket.onmessage = ({ data }) => {
      const asked = this.asked;
      this.asked = null;
      this.onFrame(asked, JSON.parse(data));
    };
  }

  get open() {
    return this.socket.readyState === WebSocket.OPEN;
  }

  ask(request) {
    if (this.open && this.asked === null) this.socket.send((this.asked = request));
  }

  close() {
    clearTimeout(this.retry);
    this.socket.onclose = this.socket.onmessage = this.socket.onopen = null;
    this.socket.close();
  }
}
