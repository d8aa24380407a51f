// The rule for when a press counts. The server puts it before this script as RULE.
// conversation/chat/waits.py explains it.

/** Times are in milliseconds on the page's clock. A press is judged by when it was made, however late it is handled. */
class Waits {
  rule = RULE;
  shared = false; // the game may use any key
  #until = {};
  #refusal = null; // of the last press
  #refusedAt = 0;

  /** The id of the words that say why the last press did not count, for as long as they are to be shown. */
  get sign() {
    const isRecent = performance.now() < this.#refusedAt + 1000 * this.rule.sign_seconds;
    return this.#refusal && isRecent ? this.#refusal.sign : "";
  }

  /** The buttons should look out of reach. */
  get dimmed() {
    if (this.shared && this.runs("busy")) return true;
    return Boolean(this.sign) && this.runs(this.#refusal.wait);
  }

  runs(wait, at = performance.now()) {
    return at < (this.#until[wait] ?? 0);
  }

  happened(what, at = performance.now()) {
    for (const [wait, seconds] of Object.entries(this.rule.sets[what] ?? {})) {
      if (seconds) this.#until[wait] = Math.max(this.#until[wait] ?? 0, at + 1000 * seconds);
      else this.#until[wait] = at;
    }
  }

  choicesChanged() {
    if (this.runs("talking")) this.happened("next_choices");
    else if (this.shared) this.happened("new_choices_shared");
    else this.happened("new_choices");
  }

  /** Takes a press on the chat. Gives the wait that refuses it, or null if it counts. */
  judge(press, at) {
    const fits = (one) => one.presses.includes(press) || (this.shared && one.shared_presses.includes(press));
    this.#refusal = this.rule.refusals.find((one) => fits(one) && this.runs(one.wait, at));
    if (!this.#refusal) return null;
    this.#refusedAt = at;
    this.happened(this.#refusal.then, at);
    return this.#refusal.wait;
  }
}
