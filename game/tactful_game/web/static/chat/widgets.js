// The widget for each kind of answer.

/** Each widget gives its element and, if the answer is put together before it is handed in, its draft. */
const WIDGETS = {
  scale(answer, chat) {
    const labelled = answer.choices.every((choice) => choice.label);
    const points = answer.choices.map((choice, place) => {
      const value = String(answer.values[place]).replace("-", "−");
      const button = chat.button({ ...choice, label: labelled ? choice.label : value }, { showsKey: labelled });
      if (!labelled && choice.label) button.setAttribute("aria-label", `${value} ${choice.label}`);
      return button;
    });
    const anchors = labelled ? null : WIDGETS.anchors(answer.choices.map((choice) => choice.label));
    const row = element("div", { class: labelled ? "tactful-scale tactful-labelled" : "tactful-scale" }, ...points);
    return { node: element("div", {}, row, anchors) };
  },
  anchors(labels) {
    const shown = labels.filter(Boolean).length > 7 ? [labels[0], labels.at(-1)] : labels;
    const ends = shown.slice(1, -1).some(Boolean) ? shown : [shown[0], shown.at(-1)];
    const cells = ends.map((label) => element("span", { dir: "auto" }, label));
    return element("div", { class: "tactful-anchors", "aria-hidden": "true" }, ...cells);
  },
  options(answer, chat) {
    return { node: element("div", { class: "tactful-list" }, ...answer.choices.map((one) => chat.button(one))) };
  },
  ticks(answer) {
    const boxes = answer.choices.map(({ id, key }) => element("input", { type: "checkbox", value: id, "data-key": key }));
    const labels = answer.choices.map(({ label, key }, place) =>
      element("label", {}, boxes[place], keyMark(key), element("span", { dir: "auto" }, label)),
    );
    const draft = () => boxes.filter((box) => box.checked).map((box) => box.value);
    return { node: element("div", { class: "tactful-list" }, ...labels), draft };
  },
  slider({ values, labels }, chat) {
    const ends = `${values[0]} ${labels[0]} … ${values.at(-1)} ${labels.at(-1)}`;
    const slider = element("input", {
      type: "range",
      max: values.length - 1,
      value: values.length >> 1,
      class: "tactful-unset",
      "aria-labelledby": "tactful-text",
      "aria-valuetext": `${chat.words.no_value}. ${ends}`,
    });
    const shown = element("p", { class: "tactful-value", "aria-hidden": "true" }, chat.words.no_value);
    slider.oninput = slider.onclick = () => {
      slider.className = "";
      shown.textContent = `${String(values[slider.value]).replace("-", "−")} ${labels[slider.value]}`;
      slider.setAttribute("aria-valuetext", shown.textContent);
    };
    const draft = () => (slider.className ? null : values[slider.value]);
    return { node: element("div", {}, shown, slider, WIDGETS.anchors(labels)), draft, field: slider };
  },
  number({ least, whole }) {
    // A phone's number pad may have no minus.
    const inputmode = least < 0 ? "text" : whole ? "numeric" : "decimal";
    return WIDGETS.typed("input", { inputmode, maxlength: 20, class: "tactful-short", dir: "ltr" });
  },
  line({ longest }) {
    return WIDGETS.typed("input", { maxlength: longest, class: "tactful-short", autocapitalize: "off" });
  },
  text({ longest }, chat) {
    const { field, draft } = WIDGETS.typed("textarea", { maxlength: longest, rows: 3 });
    const count = element("span", {}, `0 / ${longest}`);
    field.oninput = () => (count.textContent = `${field.value.length} / ${longest}`);
    const hint = element("span", { class: "tactful-for-keys", lang: chat.wordsLanguage }, ` · ${chat.words.enter_sends}`);
    return { node: element("div", {}, field, element("p", { class: "tactful-small" }, count, hint)), draft, field };
  },
  typed(tag, properties) {
    const field = element(tag, { "aria-labelledby": "tactful-text", autocomplete: "off", dir: "auto", ...properties });
    return { node: field, draft: () => field.value.toWellFormed?.() ?? field.value, field };
  },
};

function keyMark(key) {
  return key && element("kbd", { "aria-hidden": "true", dir: "ltr" }, key.toUpperCase().replace("-", "−"));
}
