// The widget for each kind of answer.

const THUMB = 28; // pixels, as in chat.css
const DRAG_FROM = 6; // pixels sideways. Less may be the start of a scroll

/**
 * Each takes a view's `answer`, the sheet, and the draft to start from, if any. It gives its `node`, and any of these:
 *   read                       gives the draft, if the answer is put together before it is handed in
 *   box, isLong                the field to type into, and whether Enter starts a new line in it
 *   slider                     the range to set
 *   findable, findingSeconds   the options that letters find, each with its `label` and `control`
 */
const WIDGETS = {
  scale({ choices, values }, sheet) {
    const labelled = choices.every((choice) => choice.label);
    const points = choices.map((choice, place) => {
      const value = withMinus(values[place]);
      const button = sheet.button({ ...choice, label: labelled ? choice.label : value }, { showsKey: labelled });
      if (!labelled && choice.label) button.setAttribute("aria-label", `${value} ${choice.label}`);
      return button;
    });
    const row = element("div", { class: labelled ? "tactful-scale tactful-labelled" : "tactful-scale" }, ...points);
    return { node: element("div", {}, row, !labelled && anchors(choices.map((choice) => choice.label))) };
  },

  options(answer, sheet) {
    const buttons = answer.choices.map((choice) => sheet.button(choice));
    return list(answer, buttons, buttons);
  },

  ticks(answer, sheet, draft = []) {
    const boxes = answer.choices.map(({ id, key }) =>
      element("input", { type: "checkbox", value: id, checked: draft.includes(id), "data-key": key || null }),
    );
    const rows = answer.choices.map(({ label, key }, place) =>
      element("label", {}, boxes[place], keyMark(key), element("span", { dir: "auto" }, label)),
    );
    const read = () => boxes.filter((box) => box.checked).map((box) => box.value);
    return { ...list(answer, rows, boxes), read };
  },

  slider({ values, labels }, sheet, draft) {
    const slider = element("input", { type: "range", max: values.length - 1 });
    const shown = element("p", { class: "tactful-value", "aria-hidden": "true" });
    const ends = `${values[0]} ${labels[0]} … ${values.at(-1)} ${labels.at(-1)}`;
    let place = values.indexOf(draft);
    const show = () => {
      const isSet = place >= 0;
      slider.value = isSet ? place : Math.floor(values.length / 2);
      slider.classList.toggle("tactful-unset", !isSet);
      shown.textContent = isSet ? `${withMinus(values[place])} ${labels[place]}` : sheet.words.no_value;
      slider.setAttribute("aria-valuetext", isSet ? shown.textContent : `${shown.textContent}. ${ends}`);
    };
    slider.oninput = () => {
      if (!sheet.refusesPointer) place = Number(slider.value);
      show();
    };
    followPointer(slider);
    show();
    return { node: element("div", {}, shown, slider, anchors(labels)), read: () => values[place] ?? null, slider };
  },

  number({ least, whole }, sheet, draft) {
    let inputmode = whole ? "numeric" : "decimal";
    if (least < 0) inputmode = "text"; // a phone's number pad may have no minus
    return typed(element("input", { inputmode, maxlength: 20, class: "tactful-short", dir: "ltr" }), sheet, draft);
  },

  line({ longest }, sheet) {
    return typed(element("input", { maxlength: longest, class: "tactful-short", autocapitalize: "off", dir: "auto" }), sheet);
  },

  text({ longest, long }, sheet, draft) {
    const box = element("textarea", { maxlength: longest, rows: 3, dir: "auto" });
    const widget = typed(box, sheet, draft);
    const count = element("span", { dir: "ltr" });
    box.oninput = () => setText(count, `${box.value.length} / ${longest}`);
    box.oninput();
    const enter = long ? sheet.words.enter_new_line : sheet.words.enter_sends;
    const keys = element("span", { class: "tactful-for-keys", lang: sheet.wordsLanguage }, ` · ${enter}`);
    widget.node.append(element("p", { id: "tactful-hint", class: "tactful-small tactful-hint" }, count, keys));
    return { ...widget, isLong: long };
  },
};

function list({ choices, finding_seconds }, rows, controls) {
  const findable = choices.map(({ label }, place) => ({ label, control: controls[place] }));
  return { node: element("div", { class: "tactful-list" }, ...rows), findable, findingSeconds: finding_seconds };
}

/** Beside a game, the box does not take the focus by itself, so it says how to get there. */
function typed(box, sheet, draft = "") {
  box.autocomplete = "off";
  box.value = draft;
  const wayIn = element("p", { class: "tactful-way-in tactful-for-keys", lang: sheet.wordsLanguage }, sheet.words.tab_to_type);
  const node = element("div", { class: "tactful-typed" }, box, !sheet.fills && wayIn);
  return { node, read: () => box.value.toWellFormed?.() ?? box.value, box };
}

/** The labels under a row of points. Each may spread half of the way to the next. */
function anchors(labels) {
  const last = labels.length - 1;
  const labelled = [...labels.keys()].filter((place) => labels[place] || place === 0 || place === last);
  const places = labelled.length > 7 ? [0, last] : labelled;
  const cells = [];
  let taken = 0;
  const add = (label, until) => {
    const cell = element("span", { dir: "auto" }, label);
    cell.style.flexGrow = until - taken;
    cells.push(cell);
    taken = until;
  };
  places.forEach((place, index) => {
    const gaps = [place - places[index - 1], places[index + 1] - place].filter(Boolean);
    const reach = Math.min(...gaps) / 2;
    const from = place + 0.5 - reach;
    if (from > taken) add("", from);
    add(labels[place], Math.min(place + 0.5 + reach, labels.length));
  });
  return element("div", { class: "tactful-anchors", "aria-hidden": "true" }, ...cells);
}

/** A tap or a drag anywhere sets it. By itself, Safari on iOS moves a slider only from its thumb. */
function followPointer(slider) {
  let downAt = null;
  const follow = (event) => {
    const { left, width } = slider.getBoundingClientRect();
    const fromLeft = (event.clientX - left - THUMB / 2) / (width - THUMB);
    const share = getComputedStyle(slider).direction === "rtl" ? 1 - fromLeft : fromLeft;
    slider.value = Math.round(share * slider.max);
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  };
  slider.onpointerdown = (event) => {
    downAt = event.button === 0 ? event.clientX : null;
  };
  slider.onpointermove = (event) => {
    if (downAt === null || Math.abs(event.clientX - downAt) < DRAG_FROM || !event.buttons) return;
    downAt = Infinity; // from now on it follows every move
    follow(event);
  };
  slider.onpointerup = (event) => {
    if (downAt !== null) follow(event);
    downAt = null;
  };
}

function withMinus(value) {
  return String(value).replace("-", "−");
}

function keyMark(key) {
  return key && element("kbd", { "aria-hidden": "true", dir: "ltr" }, withMinus(key.toUpperCase()));
}
