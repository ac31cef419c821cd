// What the visitor has chosen. It lasts from move to move and from visit to visit.

const KEY = "c4book";

export const settings = { time: "standard", side: "red", level: "medium", hints: false, plan: true };

export function choose(name, value) {
  settings[name] = value;
  ifStorable(() => localStorage.setItem(KEY, JSON.stringify(settings)));
}

function ifStorable(action) {
  try {
    action();
  } catch {
    // The browser forbids storage, so the settings last for this visit only.
  }
}

ifStorable(() => Object.assign(settings, JSON.parse(localStorage.getItem(KEY))));
