// What every part of the chat uses.

const HOME = new URL(".", document.currentScript.src);

/** Strings become text nodes, so nothing that a study or a player wrote is ever read as HTML. */
function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) made[name] = value;
    else if (value !== false && value != null) made.setAttribute(name, value === true ? "" : value);
  }
  made.append(...children.filter(Boolean));
  return made;
}

/** A browser may refuse storage. The playthrough then lasts as long as the page. */
function kept(storage, key, value) {
  try {
    if (value !== undefined) window[storage].setItem(`tactful ${HOME} ${key}`, value);
    return window[storage].getItem(`tactful ${HOME} ${key}`);
  } catch {
    return null;
  }
}

/** Setting the same text again would make a screen reader repeat it. */
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}
