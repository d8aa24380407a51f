// How long the open question has been in view. Response times come from this.

class ScreenTime {
  turn = null;
  #seconds = 0;
  #isShown = false;
  #since = null; // null while the clock stands still

  /** Time in another tab or window does not count, so this is also read as the player leaves or comes back. */
  read() {
    const now = performance.now();
    if (this.#since !== null) this.#seconds += (now - this.#since) / 1000;
    const isInView = this.#isShown && !document.hidden && document.hasFocus();
    this.#since = isInView ? now : null;
    return this.#seconds;
  }

  /** The view of this turn is on screen or, with null, none is. */
  show(turn) {
    this.read();
    if (turn !== null && turn !== this.turn) this.goOnFrom(turn, 0);
    this.#isShown = turn !== null;
    this.read();
  }

  goOnFrom(turn, seconds) {
    this.turn = turn;
    this.#seconds = seconds;
  }
}
