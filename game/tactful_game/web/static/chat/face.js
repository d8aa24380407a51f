// The chatbot's face.

const MOODS = ["asleep", "asking", "happy"];

/** All its pictures are fetched while the server is there, and one that did not come is never shown. */
class Face {
  node = element("span", { class: "tactful-face" });
  #pictures = new Map();
  #mood = "asleep";

  load() {
    for (const mood of MOODS.filter((one) => !this.#pictures.has(one))) {
      const picture = element("img", { alt: "", width: 46, height: 46, src: new URL(`${mood}.png`, HOME) });
      picture.onload = () => this.show(this.#mood);
      picture.onerror = () => this.#pictures.delete(mood);
      this.#pictures.set(mood, picture);
    }
  }

  show(mood) {
    this.#mood = mood;
    const picture = this.#pictures.get(mood);
    if (picture?.naturalWidth && !picture.parentNode) this.node.replaceChildren(picture);
  }
}
