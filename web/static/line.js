// The websocket to the game. Each line sent gets one reply, and news comes between replies.
const LONGEST_WAIT = 10000;
const CLOSED_BY_THE_SERVER = 1000;

export class Line {
  #socket;
  #awaiting = [];
  #wait = 500;

  // `on` has greeting(reply), notice(text), display(choices), update(reply) and close(willRetry).
  constructor(on) {
    this.on = on;
    this.open();
  }

  get isOpen() {
    return this.#socket.readyState === WebSocket.OPEN;
  }

  open() {
    if (this.#socket?.readyState < WebSocket.CLOSING) return;
    this.#socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/ws`);
    // Settles once `on.greeting` has finished, so that an early click is neither lost nor out of turn.
    this.greeted = new Promise((resolve) => (this.#awaiting = [resolve])).then((reply) => reply && this.on.greeting(reply));
    this.#socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      this.#wait = 500;
      if (message.type === "reply") this.#awaiting.shift()(message);
      else if (message.type === "notice") this.on.notice(message.text);
      else if (message.type === "update") this.on.update(message);
      else this.on.display?.(message.choices);
    };
    this.#socket.onclose = ({ code }) => {
      for (const resolve of this.#awaiting.splice(0)) resolve(null);
      // Coming back after being sent away would take an episode from whoever has just taken it up.
      const willRetry = code !== CLOSED_BY_THE_SERVER;
      this.on.close(willRetry);
      if (willRetry) setTimeout(() => this.open(), (this.#wait = Math.min(2 * this.#wait, LONGEST_WAIT)));
    };
  }

  // For a page that is being left: its player would otherwise stay connected while the browser has it cached.
  closeForGood() {
    this.open = () => {};
    this.#socket.onclose = null;
    this.#socket.close();
  }

  // The reply, or null if the connection ends first.
  send(line) {
    return this.ask({ line });
  }

  ask(message) {
    if (!this.isOpen) return Promise.resolve(null);
    this.#socket.send(JSON.stringify(message));
    return new Promise((resolve) => this.#awaiting.push(resolve));
  }
}
