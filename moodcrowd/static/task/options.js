// A row of buttons that stay pressed. Calls `picked(value, event)` for a tap or a number key.

export function createOptions(root, picked) {
  const buttons = [...root.querySelectorAll(".options button")];
  for (const button of buttons) button.addEventListener("click", (event) => picked(button.value, event));
  return {
    buttons,
    set: (values) => buttons.forEach((button) => (button.ariaPressed = String(values.includes(button.value)))),
    get: () => buttons.filter((button) => button.ariaPressed === "true").map((button) => button.value),
    press(key, button = /^[1-9]$/.test(key) && buttons[key - 1]) {
      if (button) picked(button.value, {});
      return Boolean(button);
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
