// The choices that are always the player's. A few are at hand, and the rest lie behind the button Options.

const AT_HAND = ["finish", "change_id", "change_language", "reconsider"];

class Options {
  atHand = element("div", { class: "tactful-buttons" });
  menu = element("div", { id: "tactful-options", class: "tactful-buttons tactful-options", hidden: true });
  toggle = element("button");
  #sheet;
  #drawn;

  constructor(sheet) {
    this.#sheet = sheet;
  }

  get isOpen() {
    return !this.menu.hidden;
  }

  setOpen(isOpen) {
    if (!isOpen && this.menu.contains(document.activeElement)) this.toggle.focus();
    this.menu.hidden = !isOpen;
    this.toggle.setAttribute("aria-expanded", isOpen);
  }

  /** The focus stays on the same choice. */
  draw(view) {
    const sheet = this.#sheet;
    const content = JSON.stringify([view.options, view.options_key, view.progress, view.replies.length > 0, sheet.words]);
    if (content === this.#drawn) return;
    this.#drawn = content;
    const buttons = () => [...this.atHand.querySelectorAll("button"), ...this.menu.children];
    const focused = buttons().find((one) => one === document.activeElement);

    const isAtHand = (one) => one.enabled && (AT_HAND.includes(one.id) || (one.id === "more" && !view.replies.length));
    const behind = view.options.filter((one) => !isAtHand(one));
    this.toggle = sheet.button({ id: "options", label: sheet.words.options, key: view.options_key, enabled: true });
    this.toggle.setAttribute("aria-controls", this.menu.id);
    this.atHand.replaceChildren(...view.options.filter(isAtHand).map((one) => sheet.button(one)));
    if (view.progress) this.atHand.prepend(this.#count(...view.progress));
    if (behind.length) this.atHand.append(this.toggle);
    this.menu.replaceChildren(...behind.map((one) => sheet.button(one)));
    this.setOpen(this.isOpen && behind.length > 0);

    if (!focused) return;
    const same = buttons().find((one) => one.dataset.choice === focused.dataset.choice && !one.disabled);
    (same ?? this.toggle).focus();
  }

  #count(done, size) {
    const text = this.#sheet.words.progress.replace("{number}", Math.min(done + 1, size)).replace("{size}", size);
    return element("span", { class: "tactful-small" }, text);
  }
}
