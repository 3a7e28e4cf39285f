// One label. When it is the study's only question, picking it is the whole answer.

export default function mount(root, { alone, changed, submit }) {
  const buttons = [...root.querySelectorAll(".options button")];
  const press = (value) => buttons.forEach((button) => (button.ariaPressed = String(button.value === value)));

  function pick(button) {
    press(button.value);
    changed();
    if (alone) submit();
  }
  for (const button of buttons) {
    // The second half of a double tap would answer the next item unread.
    button.addEventListener("click", (event) => (alone && event.detail > 1) || pick(button));
  }

  return {
    isInstant: alone,
    show: (item, value) => press(value),
    value: () => buttons.find((button) => button.ariaPressed === "true")?.value,
    press(key) {
      const button = /^[1-9]$/.test(key) && buttons[key - 1];
      if (button) pick(button);
      return Boolean(button);
    },
  };
}
