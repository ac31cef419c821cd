// Small helpers for building the page. Text always goes in as text, never as markup.

export const byId = (id) => document.getElementById(id);

export const titled = (word) => word[0].toUpperCase() + word.slice(1);

export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export const classes = (flags) => Object.keys(flags).filter((name) => flags[name]).join(" ");

/** An element. Attributes that begin with "--" are CSS variables; null ones and falsy children are left out. */
export function html(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value != null) element.setAttribute(name, value);
  }
  element.append(...children.filter(Boolean));
  return element;
}

/**
 * Replaces an element's children, unless they are the same: so a screen reader repeats nothing. The focus stays on the
 * button with the same value, or else the first, and waits on the parent while there is none.
 */
export function fill(parent, ...children) {
  const fresh = html("div", {}, ...children);
  if (fresh.innerHTML === parent.innerHTML) return;
  const focused = parent.contains(document.activeElement) && document.activeElement;
  if (focused) Object.assign(parent, { tabIndex: -1 }).focus({ preventScroll: true });
  parent.replaceChildren(...fresh.childNodes);
  const buttons = focused ? [...parent.querySelectorAll("button")] : [];
  (buttons.find(({ value }) => value === focused.value) ?? buttons[0])?.focus({ preventScroll: true });
}

export const disc = (colour) => html("span", { class: `disc ${colour}` });
