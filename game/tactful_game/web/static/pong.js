// Pong's page. The game and its menus are page.py, run by Brython. This shows them, and passes input on.
"use strict";

(async () => {
  const { element, kept } = TactfulChat;
  const [main, card, corner, standing] = ["main", "#card", "#corner", "#standing"].map((one) => document.querySelector(one));
  const STEERING = { ArrowUp: -1, KeyW: -1, ArrowDown: 1, KeyS: 1 };
  const chat = new TactfulChat({ sharesControls: false });
  const held = new Set();
  let page, levels, drawn, pointerY = null, deadUntil = 0, last = 0;

  const load = (src) => new Promise((onload, onerror) => document.head.append(element("script", { src, onload, onerror })));
  const loading = Promise.all([fetch("game.json").then((reply) => reply.json()), load("brython.js").then(() => load("python.js"))]);
  const heard = new Promise((resolve) => chat.addEventListener("change", () => chat.view && resolve()));
  chat.addEventListener("begin", (event) => {
    levels = event.detail.levels.map((one) => [one.score, one.opponent_score]);
    page?.begin(levels);
  });
  chat.addEventListener("change", () => {
    Object.assign(document.documentElement, { lang: chat.wordsLanguage ?? "en", dir: chat.rightToLeft ? "rtl" : "ltr" });
    main.inert = chat.fillsWindow;
    page?.refresh();
  });

  const [game] = await loading.catch(() => setTimeout(() => location.reload(), 3000));
  const court = new Court(document.querySelector("#court"), game);

  function button({ id, label, key, primary, enabled }) {
    const onclick = () => {
      if (performance.now() < deadUntil) return;
      court.wake();
      page.press(id);
    };
    const properties = { type: "button", class: primary && "tactful-primary", disabled: !enabled, "data-id": id, onclick };
    return element("button", properties, key && element("kbd", { "aria-hidden": "true" }, key), element("span", { dir: "auto" }, label));
  }

  const screen = {
    court,
    word: (name) => game.words[chat.language][name],
    options: (name) => game.options[name],
    firstSettings: () => ({
      ...game.settings,
      reduced_motion: matchMedia("(prefers-reduced-motion)").matches ? "on" : "off",
      ...JSON.parse(kept("sessionStorage", "settings")),
      fullscreen: "off",
    }),

    apply(settings) {
      const root = document.documentElement;
      kept("sessionStorage", "settings", JSON.stringify(settings));
      court.volume = game.volumes[settings.volume];
      root.style.setProperty("--tactful-scale", game.text_sizes[settings.text_size]);
      root.classList.toggle("tactful-high-contrast", settings.high_contrast === "on");
      root.classList.toggle("tactful-reduced-motion", settings.reduced_motion === "on");
      if (settings.fullscreen === "on" && !document.fullscreenElement) root.requestFullscreen?.().catch(() => {});
      else if (settings.fullscreen === "off" && document.fullscreenElement) document.exitFullscreen();
    },

    show(scene, asking, words, tiles, buttons) {
      const content = JSON.stringify([scene, words, tiles, buttons]);
      const entered = main.dataset.scene !== scene;
      const focused = main.contains(document.activeElement) && document.activeElement.dataset.id;
      const wasAsking = main.dataset.asking === "true";
      Object.assign(main.dataset, { scene, asking });
      if (entered) deadUntil = performance.now() + (scene === "result" ? 600 : scene === "settings" ? 350 : 200);
      if (entered || asking) pointerY = null;
      const score = scene === "match" ? words[2] : "";
      if (standing.textContent !== score) standing.textContent = score;
      if (content !== drawn && scene === "match") corner.replaceChildren(...buttons.map(button));
      if (content !== drawn && scene !== "match") {
        const [kicker, title, body] = words;
        const scores = tiles.map(([name, score, won]) => element("p", { class: won && "won" }, name, element("b", {}, score)));
        const texts = [
          element("p", { class: "kicker", dir: "auto" }, kicker),
          element("h1", { tabindex: -1, dir: "auto" }, title),
          body && element("p", { class: "body", dir: "auto" }, body),
          scores.length && element("div", { class: "tiles" }, ...scores),
        ];
        card.replaceChildren(element("div", { class: "words" }, ...texts), element("div", { class: "buttons" }, ...buttons.map(button)));
      }
      const changed = content !== drawn || wasAsking !== asking;
      drawn = content;
      if (!changed || scene === "match" || asking || chat.view?.replies.length) return;
      (card.querySelector(entered || !focused ? "h1" : `[data-id="${focused}"]`) ?? card.querySelector("h1")).focus();
    },
  };

  addEventListener("keydown", (event) => {
    const onButton = event.target.matches?.("button, a");
    if (event.code in STEERING && main.dataset.scene === "match") event.preventDefault();
    if (event.code in STEERING) held.add(event.code), (pointerY = null);
    if (!page || event.repeat || event.ctrlKey || event.metaKey || event.altKey || performance.now() < deadUntil) return;
    const name = event.code in STEERING ? "steer" : { Escape: "escape", " ": "space", Enter: "enter" }[event.key];
    if (name && !(onButton && ["space", "enter"].includes(name))) court.wake(), page.key(name);
  });
  addEventListener("keyup", (event) => held.delete(event.code), true);
  for (const type of ["pointermove", "pointerdown"]) {
    main.addEventListener(type, (event) => (pointerY = held.size || event.target.closest("button") ? pointerY : event.clientY));
  }
  addEventListener("blur", () => (held.clear(), page?.key("away")));
  document.addEventListener("visibilitychange", () => document.hidden && page?.key("away"));
  document.addEventListener("fullscreenchange", () => page?.set("fullscreen", document.fullscreenElement ? "on" : "off"));

  function frame(now) {
    requestAnimationFrame(frame);
    const direction = Math.sign([...held].reduce((sum, code) => sum + STEERING[code], 0));
    if (main.dataset.scene === "match") page.frame((now - last) / 1000, direction, pointerY === null ? null : court.heightAt(pointerY));
    last = now;
  }

  // Starting Python takes a moment in which the page cannot answer, so the consent is drawn first.
  await heard;
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  window.pongPage = { chat, screen, started: (made) => (page = made) };
  __BRYTHON__.runPythonSource("from tactful_game.web.page import start\nstart()", { indexedDB: false });
  if (levels) page.begin(levels);
  requestAnimationFrame(frame);
  performance.mark("ready");
})();
