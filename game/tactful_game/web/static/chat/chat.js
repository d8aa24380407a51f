// The chatbot for any web game. It shows what the server says, and passes the player's replies on.
// See docs/web-games.md for how to use it.

const INPUT_EVERY = 700; // milliseconds
const FIRST_WORDS = { chat: "Questions", offline: "You are offline. Please keep this page open." };

class TactfulChat extends EventTarget {
  static element = element;
  static kept = kept;
  words = FIRST_WORDS;
  view = null;
  #line;
  #parts = {};
  #waits = {};
  #widget = null;
  #shown = null; // the view that the body was made from
  #place = null;
  #levelsEnded = 0;
  #paused = false;
  #refused = false;
  #optionsOpen = false;
  #onScreen = { turn: null, seconds: 0, since: null };
  #deadUntil = 0;
  #inputAt = -Infinity;
  #inputSentAt = -Infinity;
  #typed = "";
  #settling; // the promise that `tell` gives, and its resolver
  #settle;
  #tellTimer;
  #seenTimer;
  #pausedTold = false;
  #strayTouch = false;
  #rightToLeft = false;
  #drawnButtons;
  #problemOf; // the view whose problem was last shown

  constructor({ participant, session, language, sharesControls = true } = {}) {
    super();
    this.sharesControls = sharesControls;
    this.#build();
    const who = new Identity({ participant, session, language });
    this.#line = new Line(who, (message) => this.#hear(message));
    this.#takeUp(JSON.parse(kept("sessionStorage", `left ${who.participant}`)));
    addEventListener("pagehide", () => this.#putDown());
    addEventListener("keydown", (event) => this.#key(event), true);
    document.addEventListener("visibilitychange", () => this.#attend());
    addEventListener("blur", () => this.#attend());
    addEventListener("focus", () => this.#attend());
  }

  // What the game tells it

  /** Gives a promise of the server's word. Until then the game should not leave a break. */
  tell(moment, { progress, level, score, opponent_score, final = false, context } = {}) {
    const place = { type: "tell", moment, progress, level, score, opponent_score, final, context };
    const before = this.#place;
    this.#place = place;
    const moved = !before || ["moment", "level", "final"].some((name) => before[name] !== place[name]);
    if (moved) this.#tellNow(before && before.moment !== "rally" && "leaving");
    else if (JSON.stringify(before) !== JSON.stringify(place)) this.#tellTimer ??= setTimeout(() => this.#tellNow(), 1000);
    if (this.settled || this.#refused) return Promise.resolve();
    return (this.#settling ??= new Promise((resolve) => (this.#settle = resolve)));
  }

  playerInput() {
    this.#inputAt = performance.now();
    if (this.#inputAt - this.#inputSentAt > INPUT_EVERY) this.#sendInput();
  }

  levelEnded(won) {
    if (this.#tellTimer) this.#tellNow();
    this.#send({ type: "level_ended", won: Boolean(won), count: ++this.#levelsEnded });
  }

  playOn() {
    if (!this.#line.awaits("play_on")) this.#send({ type: "play_on" }, "leaving");
  }

  setPaused(paused) {
    this.#paused = Boolean(paused);
    this.#attend();
  }

  noteSettings(values) {
    this.#send({ type: "settings", values });
  }

  // What the game may want to know

  get settled() {
    return this.#line.online && !this.#line.awaits("tell");
  }

  get waiting() {
    return Boolean(this.#current?.waiting);
  }

  get needsConsent() {
    return this.view?.needs_consent ?? true;
  }

  get fillsWindow() {
    return this.#refused || Boolean(this.#current?.fills);
  }

  /** A question that was asked for a break which the game has already left is never shown. */
  get #current() {
    const stale = this.#line.awaits("leaving") && !this.view?.needs_consent && !this.view?.fills;
    return this.#refused || stale ? null : this.view;
  }

  // The server

  /** A reload keeps an answer that is on its way, and the time for which the question was on screen. */
  #putDown() {
    const left = { turn: this.#onScreen.turn, seconds: this.#clock(), replies: this.view?.answer ? this.#line.unstored : [] };
    kept("sessionStorage", `left ${this.participant}`, JSON.stringify(left));
  }

  #takeUp(left) {
    if (!left) return;
    kept("sessionStorage", `left ${this.#line.who.participant}`, "null");
    this.#onScreen = { turn: left.turn, seconds: left.seconds, since: null };
    for (const reply of left.replies) this.#line.send(reply);
  }

  #tellNow(mark) {
    clearTimeout(this.#tellTimer);
    this.#tellTimer = null;
    if (this.#inputAt > this.#inputSentAt) this.#sendInput();
    this.#send({ ...this.#place }, mark);
  }

  #sendInput() {
    this.#inputSentAt = performance.now();
    this.#line.sendOnce({ type: "input", ago: (this.#inputSentAt - this.#inputAt) / 1000 });
  }

  #send(message, mark) {
    this.#line.send({ ...message, turn: this.#onScreen.turn, seconds: this.#clock() }, mark);
    this.#draw();
  }

  #hear(message) {
    if (message.type === "words") {
      Object.assign(this, { words: message.words, language: message.language, wordsLanguage: message.words_language });
      this.#waits = message.waits;
      this.#rightToLeft = message.right_to_left;
    } else if (message.type === "welcome") {
      this.participant = message.participant;
      this.#pausedTold = false;
      if (message.afresh) [this.#levelsEnded, this.view] = [message.levels.length, null];
      if (message.afresh) this.dispatchEvent(new CustomEvent("begin", { detail: { levels: message.levels } }));
      if (this.#place && !this.#line.awaits("tell")) this.#send({ ...this.#place });
      this.#attend();
    } else if (message.type === "view") {
      this.view = message;
    } else if (message.type === "error") {
      if (message.detail) console.error(`TactfulChat: ${message.detail}`);
      this.#refused = true;
      this.#parts.notice.textContent = message.text;
    }
    this.#draw();
    if (this.settled || this.#refused) this.#settling = this.#settle?.();
    this.dispatchEvent(new Event("change"));
  }

  /** A hidden tab pauses, and time in another window is no time on screen. */
  #attend() {
    const paused = this.#paused || document.hidden;
    this.#clock();
    this.#deadUntil = Math.max(this.#deadUntil, performance.now() + 1000 * (this.#waits.dead ?? 0));
    if (this.#line.online && paused !== this.#pausedTold) this.#send({ type: "pause", paused: (this.#pausedTold = paused) });
  }

  /** The seconds for which the open question has been in view. */
  #clock() {
    const seen = this.#onScreen;
    const now = performance.now();
    seen.seconds += (now - (seen.since ?? now)) / 1000;
    seen.since = !document.hidden && document.hasFocus() && this.#shown?.turn === seen.turn ? now : null;
    return seen.seconds;
  }

  // The player

  button({ id, label, key, enabled, language }, { showsKey = true, ours = false } = {}) {
    const properties = {
      type: "button",
      class: id === "submit" && "tactful-primary",
      disabled: !enabled,
      lang: language ?? (ours && this.wordsLanguage),
      "data-key": key || null,
      "aria-keyshortcuts": key?.length === 1 && key,
      onpointerdown: (event) => (this.#strayTouch = this.#meantForTheGame(event.pointerType === "touch")),
      onclick: (event) => (event.detail && this.#strayTouch ? this.#handsOff() : this.#choose(id, event.currentTarget)),
    };
    const marked = showsKey && !(/\d/.test(key) && /\d/.test(label));
    return element("button", properties, marked && keyMark(key), element("span", { dir: "auto" }, label));
  }

  #meantForTheGame(inDoubt) {
    const recent = performance.now() - this.#inputAt < 1000 * this.#waits.still;
    return recent && !this.fillsWindow && (inDoubt || this.sharesControls);
  }

  #handsOff() {
    this.#parts.problem.textContent = this.words.hands_off;
  }

  #choose(id, button) {
    const now = performance.now();
    const tooSoon = now < this.#deadUntil || this.#line.awaits("choose");
    this.#deadUntil = now + 1000 * this.#waits.double_click * (id !== "options" || tooSoon);
    if (tooSoon) return;
    this.#optionsOpen = id === "options" && !this.#optionsOpen;
    const draft = id === "submit" ? this.#widget.draft() : null;
    if (id === "options") {
      this.#draw();
      this.#parts.head.querySelector("[aria-expanded]").focus();
    } else if (this.view.turn === "participant" && draft.trim() === "") {
      this.#widget.field.focus();
    } else if (!this.#line.signIn(this.view.turn, id, draft)) {
      this.#parts.root.querySelector(".tactful-chosen")?.classList.remove("tactful-chosen");
      button?.classList.add("tactful-chosen");
      this.#send({ type: "choose", id, draft });
    }
  }

  #key(event) {
    const { root, body } = this.#parts;
    const field = this.#widget?.field;
    const inside = root.contains(event.target);
    const typing = event.target.matches?.("textarea, input:not([type=checkbox], [type=range]), [contenteditable]");
    if (root.dataset.form !== "sheet" || event.ctrlKey || event.metaKey || event.altKey || (typing && !inside)) return;
    if (this.fillsWindow || typing || event.target === field) event.stopPropagation();
    const onControl = inside && event.target.matches("button, a");
    if (event.key === "Enter" && !event.isComposing && !event.shiftKey && inside && !onControl && this.#widget?.draft) {
      if (event.target.tagName === "TEXTAREA" && matchMedia("(pointer: coarse)").matches) return;
      event.preventDefault();
      if (!event.repeat && !this.#meantForTheGame(false)) this.#choose("submit");
    } else if (event.repeat && onControl && ["Enter", " "].includes(event.key)) {
      event.preventDefault();
    } else if (!typing && !event.repeat) {
      // Digits go by their place on the keyboard, and so do the letters of other scripts.
      const place = event.code.replace(/^(Digit|Numpad|Key)/, "").replace(/^(Minus|Subtract)$/, "-").toLowerCase();
      const sign = event.key === "-" || /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() : place;
      if (!/^[-\w]$/.test(sign)) return;
      const begunWith = (start) => [...root.querySelectorAll("[data-key]:enabled")].filter((one) => one.dataset.key.startsWith(start));
      const typed = begunWith(this.#typed + sign).length ? this.#typed + sign : sign;
      const all = begunWith(typed);
      const exact = all.find((one) => body.contains(one) && one.dataset.key === typed) ?? all.find((one) => one.dataset.key === typed);
      this.#typed = all.some((one) => one.dataset.key !== typed) ? typed : "";
      if (!all.length) return;
      if (this.#meantForTheGame(false)) return this.#handsOff();
      event.preventDefault();
      event.stopPropagation();
      if (this.#typed) exact?.focus();
      else exact.click();
    }
  }

  // What is on screen

  #build() {
    const parts = this.#parts;
    parts.face = element("img", { alt: "", width: 46, height: 46 });
    parts.remark = element("p", { class: "tactful-remark", role: "status", dir: "auto" });
    parts.head = element("div", { class: "tactful-buttons" });
    parts.options = element("div", { class: "tactful-buttons tactful-options" });
    parts.body = element("div", { class: "tactful-body" });
    parts.problem = element("p", { class: "tactful-problem", role: "alert", dir: "auto" });
    parts.notice = element("p", { class: "tactful-notice", role: "alert", dir: "auto" });
    parts.bar = element("div", { class: "tactful-bar" });
    const header = element("div", { class: "tactful-header" }, parts.face, parts.remark, parts.head);
    const column = element("div", { class: "tactful-column" }, header, parts.options, parts.body);
    parts.sheet = element("div", { class: "tactful-sheet" }, parts.bar, column);
    parts.root = element("section", { class: "tactful", "data-form": "none" }, parts.notice, parts.sheet);
    const style = element("link", { rel: "stylesheet", href: new URL("chat.css", HOME) });
    if (![...document.styleSheets].some((sheet) => sheet.href === style.href)) document.head.append(style);
    document.body.append(parts.root);
    new ResizeObserver(() => {
      const height = parts.root.dataset.form === "sheet" && !this.fillsWindow ? parts.sheet.offsetHeight : 0;
      document.documentElement.style.setProperty("--tactful-height", `${height}px`);
    }).observe(parts.sheet);
  }

  #draw() {
    const { root, face, remark, head, options, problem, notice, bar } = this.#parts;
    const view = this.#current;
    const form = view?.form ?? (this.#refused || root.dataset.form === "none" ? "none" : "badge");
    Object.assign(root, { lang: this.wordsLanguage ?? "en", dir: this.#rightToLeft ? "rtl" : "ltr", ariaLabel: this.words.chat });
    Object.assign(root.dataset, { form, fills: this.fillsWindow, busy: this.#line.awaits("choose") });
    if (!this.#refused) setText(notice, this.#line.offline ? this.words.offline : "");
    const picture = new URL(`${form !== "sheet" ? "asleep" : view.text || view.answer ? "asking" : "happy"}.png`, HOME).href;
    if (form !== "none" && face.src !== picture) face.src = picture;
    if (form !== "sheet") {
      this.#shown = null;
      this.#optionsOpen = false;
      return void this.#clock();
    }
    setText(remark, view.remark);
    bar.style.width = view.progress ? `${(100 * view.progress[0]) / view.progress[1]}%` : 0;
    const buttons = JSON.stringify([view.options, view.progress, this.#optionsOpen, Boolean(view.replies.length)]);
    if (buttons !== this.#drawnButtons) this.#drawOptions(view, head, options);
    this.#drawnButtons = buttons;
    const content = (one) => JSON.stringify([one?.turn, one?.text, one?.answer, one?.replies, one?.code]);
    if (content(view) !== content(this.#shown)) this.#drawBody(view);
    if (view !== this.#problemOf) setText(problem, view.problem);
    this.#problemOf = view;
  }

  #drawOptions(view, head, options) {
    const atHand = view.options.filter((one) => one.enabled && (one.id === "finish" || (one.id === "more" && !view.replies.length)));
    const behind = view.options.filter((one) => !atHand.includes(one));
    const toggle = this.button({ id: "options", label: this.words.options, key: "o", enabled: true });
    toggle.ariaExpanded = this.#optionsOpen;
    const [done, size] = view.progress ?? [];
    const count = size && this.words.progress.replace("{number}", Math.min(done + 1, size)).replace("{size}", size);
    const shown = [count && element("span", { class: "tactful-small" }, count), ...atHand.map((one) => this.button(one))];
    head.replaceChildren(...[...shown, behind.length && toggle].filter(Boolean));
    options.replaceChildren(...behind.map((one) => this.button(one)));
    options.hidden = !this.#optionsOpen;
  }

  #drawBody(view) {
    const { body, problem, sheet } = this.#parts;
    const lang = this.language;
    const text = element(view.answer ? "h2" : "p", { id: "tactful-text", tabindex: -1, lang, dir: "auto" }, view.text);
    const lead = view.lead && element("p", { id: "tactful-lead", class: "tactful-lead", lang, dir: "auto" }, view.lead);
    if (lead) text.setAttribute("aria-describedby", "tactful-lead");
    this.#widget = view.answer && WIDGETS[view.answer.widget](view.answer, this);
    const answer = view.answer && element("div", { role: "group", "aria-labelledby": "tactful-text", lang }, this.#widget.node);
    const code = view.code && element("p", { class: "tactful-code", dir: "auto" }, view.code);
    const link = view.link && element("a", { href: view.link, rel: "noreferrer", class: "tactful-primary" }, this.words.open_link);
    const replies = view.replies.map((one) => this.button(one, { ours: true }));
    const footer = element("div", { class: "tactful-buttons tactful-replies" }, link, ...replies);
    body.replaceChildren(...[lead, text, answer, code, problem, footer].filter(Boolean));
    body.hidden = !(view.text || view.answer);
    this.#shown = view;
    this.#typed = "";
    this.#deadUntil = Math.max(this.#deadUntil, performance.now() + 1000 * this.#waits.dead);
    if (this.#onScreen.turn !== view.turn) this.#onScreen = { turn: view.turn, seconds: 0, since: null };
    this.#clock();
    clearInterval(this.#seenTimer);
    if (view.answer && this.#line.online) this.#seenTimer = setInterval(() => this.#reportSeen(), 200);
    if (!body.hidden && this.#place?.moment !== "rally") {
      (view.fills && this.#widget?.field ? this.#widget.field : text).focus({ preventScroll: true });
      sheet.scrollTop = 0;
    }
  }

  #reportSeen() {
    if (this.#shown && this.#clock() < this.#waits.reading) return;
    clearInterval(this.#seenTimer);
    if (this.#shown) this.#send({ type: "seen" });
  }
}
