// Draws the court and plays its sounds. Lengths are in the court's own units, and Python says where everything is.
"use strict";

window.Court = class {
  #sprites = new Map();
  #audio = null;

  constructor(canvas, game) {
    Object.assign(this, { canvas, game, pen: canvas.getContext("2d"), volume: 0 });
    this.font = getComputedStyle(canvas).fontFamily;
  }

  /** `shape` has the court's measures, and `names` the level's, the player's and the computer's. */
  setLevel(number, shape, names, highContrast) {
    const style = this.game.levels[number - 1];
    const plain = { sky: ["#000000", "#000000"], player: "#00ffff", opponent: "#ffff00" };
    Object.assign(this, { shape, names, highContrast, style: highContrast ? { ...style, ...plain } : style });
    const backgroundImage = `url(level${number}.png), linear-gradient(${style.sky})`;
    this.canvas.parentNode.style.backgroundImage = highContrast ? "none" : backgroundImage;
    if (number < this.game.levels.length) setTimeout(() => (new Image().src = `level${number + 1}.png`), 5000);
    this.unit = 0;
  }

  heightAt(clientY) {
    const box = this.canvas.getBoundingClientRect();
    return ((clientY - box.top) / box.height) * this.shape.height;
  }

  draw({ at, ball, scores, banner, toRight, trail, sparks, flash, cheer }) {
    const { canvas, pen, shape, style } = this;
    const width = Math.min(Math.round(canvas.clientWidth * devicePixelRatio), 2000) || 160; // it is tried once out of sight
    if (this.unit !== width / shape.width) this.#resize(width);
    const colours = [style.player, style.opponent];
    pen.clearRect(0, 0, shape.width, shape.height);
    pen.drawImage(this.#sprite("ground", shape.width, shape.height, (on) => this.#ground(on)), 0, 0, shape.width, shape.height);
    scores.forEach((score, side) => {
      const x = shape.width / 2 + (side ? 145 : -145);
      this.#write(pen, String(score), x, 48 - 48 * cheer[side] * (1 - cheer[side]), 58, colours[side]);
      for (let point = 0; point < score; point++) this.#disc(x + 16 * (point - 1), 108, 5, colours[side], 1);
    });
    if (banner) this.#banner(banner);
    for (let place = 0; place < trail.length; place += 2) {
      const size = (shape.trail - (trail.length - place) / 2 + 1) / shape.trail;
      this.#disc(trail[place], trail[place + 1], shape.ball * size ** 0.7, colours[+!toRight], 0.27 * size);
    }
    colours.forEach((colour, side) => {
      const x = side ? shape.width - shape.paddleX : shape.paddleX;
      this.#glowing(x, at[2 + side], shape.paddleWidth, shape.paddle, colour, 1);
      if (flash[side]) this.#glowing(x, at[2 + side], shape.paddleWidth, shape.paddle, "#ffffff", flash[side]);
    });
    if (ball) this.#glowing(at[0], at[1], 2 * shape.ball, 2 * shape.ball, "#ffffff", 1);
    for (let place = 0; place < sparks.length; place += 4) {
      const [x, y, life, side] = sparks.slice(place, place + 4);
      this.#disc(x, y, 1 + 4 * life, colours[side], 1);
    }
  }

  /** A browser lets sound begin only in answer to a press. */
  wake() {
    if (this.volume) (this.#audio ??= new AudioContext()).resume();
  }

  sound(name) {
    const audio = this.#audio;
    let start = audio?.currentTime;
    for (const [hertz, seconds] of audio && this.volume ? this.game.sounds[name] : []) {
      const periodicWave = audio.createPeriodicWave([0, 0, 0], [0, 1, 0.3]);
      const tone = new OscillatorNode(audio, { frequency: hertz, periodicWave });
      const gain = new GainNode(audio, { gain: 0 });
      gain.gain.setValueCurveAtTime([0, 0.8, 0.6, 0.45, 0.3, 0.2, 0.1, 0.04, 0].map((one) => one * this.volume * 0.6), start, seconds);
      tone.connect(gain).connect(audio.destination);
      tone.start(start);
      tone.stop((start += seconds));
    }
  }

  #resize(width) {
    this.unit = width / this.shape.width;
    Object.assign(this.canvas, { width, height: this.shape.height * this.unit });
    this.pen.scale(this.unit, this.unit);
    this.#sprites.clear();
  }

  #sprite(name, width, height, paint) {
    if (!this.#sprites.has(name)) {
      const image = Object.assign(document.createElement("canvas"), { width: width * this.unit, height: height * this.unit });
      const on = image.getContext("2d");
      on.scale(this.unit, this.unit);
      paint(on);
      this.#sprites.set(name, image);
    }
    return this.#sprites.get(name);
  }

  #ground(on) {
    const { shape, style, names } = this;
    Object.assign(on, { fillStyle: `${style.sky[0]}46`, strokeStyle: style.line, lineWidth: 2 });
    this.#roundRect(on, 1, 1, shape.width - 2, shape.height - 2, 12);
    on.fill();
    on.stroke();
    on.fillStyle = this.highContrast ? style.line : `${style.line}80`;
    on.beginPath();
    for (let step = 0; step < 12; step++) this.#roundRect(on, shape.width / 2 - 2.5, (shape.height * (step + 0.5)) / 12 - 11, 5, 22, 3);
    on.fill();
    const size = this.canvas.clientWidth < 600 ? 20 : 12;
    this.#write(on, names[0], 130, 24, size, getComputedStyle(this.canvas).getPropertyValue("--tactful-muted"), 400, 150);
    [style.player, style.opponent].forEach((colour, side) => {
      const x = shape.width / 2 + (side ? 145 : -145);
      this.#write(on, names[1 + side].toUpperCase(), x, 87, size, colour);
      Object.assign(on, { strokeStyle: colour, lineWidth: 1.2 });
      for (let point = 0; point < shape.points; point++) {
        on.beginPath();
        on.arc(x + 16 * (point - 1), 108, 4.5, 0, 7);
        on.stroke();
      }
    });
  }

  #banner(words) {
    const { pen, shape } = this;
    const size = words.length === 1 ? 48 : this.canvas.clientWidth < 600 ? 32 : 20;
    pen.font = `700 ${size}px ${this.font}`;
    const height = size + 22;
    const width = Math.max(pen.measureText(words).width + 34, height);
    pen.fillStyle = getComputedStyle(this.canvas).getPropertyValue("--tactful-card");
    pen.beginPath();
    this.#roundRect(pen, (shape.width - width) / 2, shape.height / 2 - 70 - height / 2, width, height, height / 2);
    pen.fill();
    this.#write(pen, words, shape.width / 2, shape.height / 2 - 68, size, "#ffffff");
  }

  #glowing(x, y, width, height, colour, alpha) {
    const reach = 30;
    const image = this.#sprite(`${width} ${height} ${colour}`, width + 2 * reach, height + 2 * reach, (on) => {
      Object.assign(on, { fillStyle: colour, shadowColor: colour, shadowBlur: this.highContrast ? 0 : 20 * this.unit });
      this.#roundRect(on, reach, reach, width, height, width / (width === height ? 2 : 3));
      on.fill();
    });
    this.pen.globalAlpha = alpha;
    this.pen.drawImage(image, x - width / 2 - reach, y - height / 2 - reach, width + 2 * reach, height + 2 * reach);
    this.pen.globalAlpha = 1;
  }

  /** Safari has no `roundRect` before version 16. */
  #roundRect(on, x, y, width, height, radius) {
    const reach = Math.min(radius, width / 2, height / 2);
    on.moveTo(x + reach, y);
    on.arcTo(x + width, y, x + width, y + height, reach);
    on.arcTo(x + width, y + height, x, y + height, reach);
    on.arcTo(x, y + height, x, y, reach);
    on.arcTo(x, y, x + width, y, reach);
    on.closePath();
  }

  #disc(x, y, radius, colour, alpha) {
    const { pen } = this;
    Object.assign(pen, { fillStyle: colour, globalAlpha: alpha });
    pen.beginPath();
    pen.arc(x, y, radius, 0, 7);
    pen.fill();
    pen.globalAlpha = 1;
  }

  #write(on, words, x, y, size, colour, weight = 700, widest = undefined) {
    Object.assign(on, { font: `${weight} ${size}px ${this.font}`, fillStyle: colour, textAlign: "center", textBaseline: "middle" });
    on.fillText(words, x, y, widest);
  }
};
