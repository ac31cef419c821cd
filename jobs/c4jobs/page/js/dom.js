// Small helpers for building the page. Text always goes in as text, never as markup.

export const byId = (id) => document.getElementById(id);

export const titled = (word) => word[0].toUpperCase() + word.slice(1);

export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export const classes = (flags) => Object.keys(flags).filter((name) => flags[name]).join(" ");

/** An HTML element. Attributes that begin with "--" are CSS variables; null ones and falsy children are left out. */
export const html = (tag, attributes, ...children) => furnish(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value != null) element.setAttribute(name, value);
  }
  element.append(...children.filter(Boolean));
  return element;
}

/** Replaces an element's children, unless they are the same: so a screen reader repeats nothing. Keeps the focus. */
export function fill(parent, ...children) {
  const fresh = furnish(parent.cloneNode(), {}, children);
  if (fresh.innerHTML === parent.innerHTML) return;
  const focused = parent.contains(document.activeElement) && document.activeElement.value;
  parent.replaceChildren(...fresh.childNodes);
  if (focused) parent.querySelector(`[value="${focused}"]`)?.focus();
}

/** Calls `action` with the `value` attribute of whatever is clicked inside an element. */
export function onChoice(id, action) {
  byId(id).addEventListener("click", (event) => {
    const choice = event.target.closest("[value]");
    if (choice) action(choice.getAttribute("value"));
  });
}
