// Tap the words that show the label.

import { createWords } from "../task/words.js";

export default function mount(root, { changed, claimText }) {
  let tokens = [];
  let words = [];
  const isMarked = (index) => words[index].ariaPressed === "true";

  const text = createWords(claimText() ?? root.querySelector(".item-text"), (index) => {
    words[index].ariaPressed = String(!isMarked(index));
    list();
    changed();
  });

  function list() {
    const picked = root.querySelector("[data-none]");
    const marked = words.filter((_, index) => isMarked(index)).map((word) => word.textContent);
    picked.textContent = marked.join(" · ") || picked.dataset.none;
  }

  return {
    show(item, spans = []) {
      tokens = item.tokens;
      words = text.draw(item);
      tokens.forEach(([start, end], index) => {
        words[index].ariaPressed = String(spans.some(([from, to]) => from < end && start < to));
      });
      list();
    },
    value: () => tokens.filter((_, index) => isMarked(index)),
  };
}
