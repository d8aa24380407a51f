// Who the participant is: the ID, session and language from the link, and what this browser remembers of them.

class Identity {
  #session;
  #language;
  #spoken; // the language that the server last spoke
  #generated;
  #token = null;

  /** What the game gives overrules the page's link. */
  constructor({ participant, session, language }) {
    const link = new URLSearchParams(location.search);
    const given = participant ?? (link.get("participant") || link.get("PROLIFIC_PID"));
    const generated = kept("localStorage", "generated");
    this.participant = String(given ?? "").trim() || kept("sessionStorage", "participant") || generated;
    this.#generated = this.participant === generated;
    this.#session = session ?? (Number.parseInt(link.get("session")) || null);
    this.#language = language ?? link.get("language") ?? kept("sessionStorage", "language");
  }

  /** The keys of the message `hello`. */
  get hello() {
    const participant = this.participant;
    const token = this.#token ?? (participant && kept("localStorage", `${participant.toLowerCase()} ${this.#session}`));
    return { participant, token, session: this.#session, language: this.#language, generated: this.#generated };
  }

  /** Takes a choice that is about signing in, and says whether it was one. */
  answer(turn, id, draft) {
    if (turn === "language") this.#language = id;
    if (turn === "participant") [this.participant, this.#generated] = [draft.trim(), false];
    return ["language", "participant"].includes(turn);
  }

  hear(message) {
    if (message.type === "words") this.#spoken = message.language;
    if (message.type !== "welcome") return;
    this.#token = message.token;
    this.#language = this.#spoken;
    this.participant = message.participant;
    kept("localStorage", `${this.participant.toLowerCase()} ${this.#session}`, message.token);
    kept("sessionStorage", "participant", this.participant);
    kept("sessionStorage", "language", this.#language);
    if (this.#generated) kept("localStorage", "generated", this.participant);
  }
}
