// The server's replies. One holds a whole class at every time, so the slider asks for nothing.
const KEPT = 24;
const PAUSE = 250;

const pause = () => new Promise((resume) => setTimeout(resume, PAUSE));

async function post({ domain, ...request }) {
  const response = await fetch(`/fade/${domain}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(request),
  });
  if (response.headers.get("Content-Type") === "application/json") return response.json();
  return { error: `The server could not answer (${response.statusText}). Its terminal may say why.` };
}

export class Replies {
  // Why some are missing: "working", "loading" or "offline".
  waiting = "working";
  #kept = new Map();
  #wanted = [];
  #asking = false;
  #changed;

  constructor(changed) {
    this.#changed = changed;
  }

  // Each request's reply, or undefined for one that has yet to come.
  to(requests) {
    this.#wanted = requests.map((request) => JSON.stringify(request));
    for (const [key, reply] of this.#kept) {
      if (!this.#wanted.includes(key) && (reply.error || this.#kept.size > KEPT)) this.#kept.delete(key);
    }
    if (!this.#asking && this.#missing()) this.#ask();
    return this.#wanted.map((key) => this.#kept.get(key));
  }

  #missing() {
    return this.#wanted.find((key) => !this.#kept.has(key));
  }

  // One at a time, and only what is still wanted, so that quick edits leave the server no backlog.
  async #ask() {
    this.#asking = true;
    try {
      await pause();
      for (let key; (key = this.#missing()); ) {
        const reply = await post(JSON.parse(key)).catch(() => undefined);
        this.waiting = reply ? (reply.loading ? "loading" : "working") : "offline";
        if (this.waiting === "working") this.#kept.set(key, reply);
        this.#changed();
        if (this.waiting !== "working") await pause();
      }
    } finally {
      this.waiting = "working";
      this.#asking = false;
    }
  }
}
