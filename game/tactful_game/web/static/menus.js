// Pong's cards and the buttons over the court. page.py says what is on them.
"use strict";

window.Menus = class {
  static DEAD = { result: 600, settings: 350, other: 200 }; // milliseconds in which a new scene takes no press
  static BURST = 400; // taps that follow each other this closely are still steering

  #main = document.querySelector("main");
  #card = document.querySelector("#card");
  #corner = document.querySelector("#corner");
  #standing = document.querySelector("#standing");
  #chat;
  #press;
  #drawn;
  #deadUntil = 0;

  /** `press` is called with a button's id. */
  constructor(chat, press) {
    this.#chat = chat;
    this.#press = press;
    this.#main.addEventListener("pointerdown", () => {
      if (this.scene === "result" && this.isDead) this.#deadUntil = Math.max(this.#deadUntil, performance.now() + Menus.BURST);
    });
  }

  get scene() {
    return this.#main.dataset.scene;
  }

  get isDead() {
    return performance.now() < this.#deadUntil;
  }

  /** `asking`: the chat holds play. `words` are the card's kicker, title and body. */
  show(scene, asking, words, tiles, buttons) {
    const main = this.#main;
    const content = JSON.stringify([scene, words, tiles, buttons]);
    const isNew = content !== this.#drawn;
    const entered = this.scene !== scene;
    const focusedId = main.contains(document.activeElement) && document.activeElement.dataset.id;
    const wasAsking = main.dataset.asking === "true";
    this.#drawn = content;
    Object.assign(main.dataset, { scene, asking });
    if (entered) this.#deadUntil = performance.now() + (Menus.DEAD[scene] ?? Menus.DEAD.other);
    const score = scene === "match" ? words[2] : "";
    if (this.#standing.textContent !== score) this.#standing.textContent = score;
    if (scene === "match") {
      if (isNew) this.#corner.replaceChildren(...buttons.map((one) => this.#button(one)));
      return;
    }
    if (isNew) this.#drawCard(words, tiles, buttons);

    const chatKeepsFocus = asking || this.#chat.view?.replies.length || (!entered && document.activeElement.closest(".tactful"));
    if (chatKeepsFocus || !(isNew || wasAsking)) return;
    const same = !entered && this.#card.querySelector(`[data-id="${focusedId}"]`);
    (same || this.#card.querySelector("h1")).focus();
  }

  #drawCard([kicker, title, body], tiles, buttons) {
    const { element } = TactfulChat;
    const scores = tiles.map(([name, score, won]) => element("p", { class: won && "won" }, name, element("b", {}, score)));
    const texts = [
      element("p", { class: "kicker", dir: "auto" }, kicker),
      element("h1", { tabindex: -1, dir: "auto" }, title),
      body && element("p", { class: "body", dir: "auto" }, body),
      scores.length && element("div", { class: "tiles" }, ...scores),
    ];
    const pressable = buttons.map((one) => this.#button(one));
    this.#card.replaceChildren(element("div", { class: "words" }, ...texts), element("div", { class: "buttons" }, ...pressable));
  }

  #button({ id, label, key, primary, enabled }) {
    const { element } = TactfulChat;
    const onclick = () => {
      if (!this.isDead) this.#press(id);
    };
    const properties = { type: "button", class: primary && "tactful-primary", disabled: !enabled, "data-id": id, onclick };
    return element("button", properties, key && element("kbd", { "aria-hidden": "true" }, key), element("span", { dir: "auto" }, label));
  }
};
