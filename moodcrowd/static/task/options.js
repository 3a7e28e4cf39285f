// A row of buttons that stay pressed. Calls `picked(value, event)` for a tap or a number key.

import { say } from "./voice.js";

const isPressed = (button) => button.ariaPressed === "true";

export function createOptions(root, picked) {
  const buttons = [...root.querySelectorAll(".options button")];
  for (const button of buttons) button.addEventListener("click", (event) => picked(button.value, event));
  return {
    buttons,
    set: (values) => buttons.forEach((button) => (button.ariaPressed = String(values.includes(button.value)))),
    get: () => buttons.filter(isPressed).map((button) => button.value),
    press(key, button = /^[1-9]$/.test(key) && buttons[key - 1]) {
      if (!button) return false;
      picked(button.value, {});
      const chosen = buttons.filter(isPressed).map(({ value }) => value);
      say(`${root.querySelector("legend").textContent} ${chosen.join(", ") || "–"}`);
      return true;
    },
  };
}

/** Exactly one of them. When it is the study's only question, picking it is the whole answer. */
export function createSingleOption(root, { alone, changed, submit }) {
  const options = createOptions(root, (value, event) => {
    if (alone && event.detail > 1) return; // Half a double tap would answer the next item unread.
    options.set([value]);
    changed();
    if (alone) submit();
  });
  return options;
}
