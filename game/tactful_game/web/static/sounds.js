// Plays the game's sounds. Each is a list of notes, and a note is its hertz and its seconds.
"use strict";

window.Sounds = class {
  static LOUDNESS = [0, 0.48, 0.36, 0.27, 0.18, 0.12, 0.06, 0.024, 0]; // of a note, from its start to its end

  volume = 0;
  #notesByName;
  #audio = null;

  constructor(notesByName) {
    this.#notesByName = notesByName;
  }

  /** A browser lets sound begin only in answer to a press. */
  wake() {
    if (!this.volume) return;
    this.#audio ??= new AudioContext();
    this.#audio.resume();
  }

  play(name) {
    if (!this.#audio || !this.volume) return;
    let start = this.#audio.currentTime;
    for (const [hertz, seconds] of this.#notesByName[name]) {
      this.#playNote(hertz, start, seconds);
      start += seconds;
    }
  }

  #playNote(hertz, start, seconds) {
    const audio = this.#audio;
    const periodicWave = audio.createPeriodicWave([0, 0, 0], [0, 1, 0.3]);
    const tone = new OscillatorNode(audio, { frequency: hertz, periodicWave });
    const amplifier = new GainNode(audio, { gain: 0 });
    const loudness = Sounds.LOUDNESS.map((share) => share * this.volume);
    amplifier.gain.setValueCurveAtTime(loudness, start, seconds);
    tone.connect(amplifier).connect(audio.destination);
    tone.start(start);
    tone.stop(start + seconds);
  }
};
