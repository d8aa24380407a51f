// Pong's page. The game and its menus are page.py, run by Brython. This starts it, and passes input on.
"use strict";

window.pongPage = {}; // what page.py is given

(async () => {
  const STEERING = { ArrowUp: -1, KeyW: -1, ArrowDown: 1, KeyS: 1 };
  const KEY_NAMES = { Escape: "escape", " ": "space", Enter: "enter" };
  const TRIES = 3; // at fetching a file, a second apart
  const root = document.documentElement;
  const main = document.querySelector("main");
  const trouble = document.querySelector("#trouble");
  const held = new Set();
  let chat, court, menus;
  let page = null; // page.py's functions, once it runs
  let levels = null; // the results that the server knows of
  let pointerY = null;
  let lastFrame = 0;
  let hasClicked = false; // a button may have the focus merely from a click

  try {
    startChat();
    await startGame();
    chat.setGameState("ready");
    performance.mark("ready");
  } catch (error) {
    console.error(error);
    page = null;
    trouble.hidden = false;
    chat?.setGameState("failed");
  }

  function startChat() {
    chat = new TactfulChat({ sharesControls: false, ownPage: true });
    window.pongPage.chat = chat;
    chat.setGameState("loading");
    chat.addEventListener("begin", (event) => {
      levels = event.detail.levels.map((one) => [one.score, one.opponent_score]);
      page?.begin(levels);
    });
    chat.addEventListener("change", () => {
      root.lang = chat.wordsLanguage;
      root.dir = chat.rightToLeft ? "rtl" : "ltr";
      main.inert = chat.fillsWindow || !trouble.hidden;
      const words = chat.words.cannot_start;
      if (words && trouble.textContent !== words) trouble.textContent = words;
      page?.refresh();
    });
  }

  async function startGame() {
    const isStyled = (one) => getComputedStyle(one).position === "fixed";
    if (![main, document.querySelector(".tactful")].every(isStyled)) throw new Error("A style sheet did not load.");
    const heard = new Promise((resolve) => chat.addEventListener("change", () => chat.view && resolve()));
    navigator.userLanguage = "en"; // Brython reads this first, and stops at a language such as "C"
    const [game] = await Promise.all([
      withRetries(() => fetch("game.json").then((reply) => reply.json())),
      withRetries(() => load("brython.js")).then(() => withRetries(() => load("python.js"))),
    ]);
    court = new Court(document.querySelector("#court"), game);
    menus = new Menus(chat, (id) => {
      court.wake();
      page.press(id);
    });

    // Starting Python takes a moment in which the page cannot answer, so the consent is drawn first.
    await heard;
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    window.pongPage.screen = screenFor(game);
    window.pongPage.started = (functions) => (page = functions);
    __BRYTHON__.runPythonSource("from tactful_game.web.page import start\nstart()", { indexedDB: false });
    if (!page) throw new Error("Python did not start.");
    if (levels) page.begin(levels);
    listen();
    requestAnimationFrame(frame);
  }

  function load(src) {
    return new Promise((onload, onerror) => document.head.append(TactfulChat.element("script", { src, onload, onerror })));
  }

  async function withRetries(fetchFile) {
    for (let tries = 1; tries < TRIES; tries++) {
      try {
        return await fetchFile();
      } catch {
        await new Promise((resolve) => setTimeout(resolve, 1000));
      }
    }
    return fetchFile();
  }

  /** What page.py draws on, and reads its words and settings from. */
  function screenFor(game) {
    const { kept } = TactfulChat;
    return {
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
        kept("sessionStorage", "settings", JSON.stringify(settings));
        court.volume = game.volumes[settings.volume];
        root.style.setProperty("--tactful-scale", game.text_sizes[settings.text_size]);
        root.classList.toggle("tactful-high-contrast", settings.high_contrast === "on");
        root.classList.toggle("tactful-reduced-motion", settings.reduced_motion === "on");
        if (settings.fullscreen === "on" && !document.fullscreenElement) root.requestFullscreen?.().catch(() => {});
        else if (settings.fullscreen === "off" && document.fullscreenElement) document.exitFullscreen();
      },

      show(scene, asking, words, tiles, buttons) {
        if (asking || scene !== menus.scene) pointerY = null;
        menus.show(scene, asking, words, tiles, buttons);
      },
    };
  }

  /** The chat keeps its own keys, so all that come here are the game's. */
  function listen() {
    addEventListener("keydown", keyDown);
    addEventListener("keyup", keyUp, true);
    addEventListener("pointerdown", () => (hasClicked = true), true);
    addEventListener("focusin", (event) => (hasClicked &&= !event.target.matches("button:focus-visible")));
    main.addEventListener("pointermove", steerByPointer);
    main.addEventListener("pointerdown", steerByPointer);
    addEventListener("blur", () => {
      held.clear();
      page.key("away");
    });
    document.addEventListener("visibilitychange", () => document.hidden && page.key("away"));
    document.addEventListener("fullscreenchange", () => page.set("fullscreen", document.fullscreenElement ? "on" : "off"));
  }

  function keyDown(event) {
    const name = event.code in STEERING ? "steer" : KEY_NAMES[event.key];
    const button = main.contains(event.target) && event.target.closest("button");
    if (name === "steer") {
      held.add(event.code);
      pointerY = null;
    }
    if ((name === "steer" && menus.scene === "match") || (name === "space" && button)) event.preventDefault();
    if (!name || event.repeat || event.ctrlKey || event.metaKey || event.altKey || menus.isDead) return;
    if (name === "enter" && button) return;
    // Space leads back to play, and presses nothing else.
    if (name === "space" && button && !hasClicked && !button.matches(".tactful-primary, [data-id=play_on]")) return;
    court.wake();
    page.key(name);
  }

  function keyUp(event) {
    held.delete(event.code);
    if (event.key === " " && main.contains(event.target)) event.preventDefault(); // Firefox presses a button as Space goes up
  }

  function steerByPointer(event) {
    if (!held.size && !event.target.closest("button")) pointerY = event.clientY;
  }

  function frame(now) {
    requestAnimationFrame(frame);
    const direction = Math.sign([...held].reduce((sum, code) => sum + STEERING[code], 0));
    if (menus.scene === "match") page.frame((now - lastFrame) / 1000, direction, pointerY === null ? null : court.heightAt(pointerY));
    lastFrame = now;
  }
})();
