// Pick a label, then tap words. Neighbouring words with one label are one span.

import { createOptions } from "../task/options.js";
import { createWords } from "../task/words.js";

export default function mount(root, { question, changed, claimText }) {
  let item;
  let words = [];
  let labels = []; // By word.

  const options = createOptions(root, (label) => options.set([label]));
  options.set([question.labels[0]]);
  const text = createWords(claimText() ?? root.querySelector(".item-text"), (index) => {
    const [label] = options.get();
    labels[index] = labels[index] === label ? undefined : label;
    paint();
    changed();
  });

  const continues = (index) =>
    labels[index] && labels[index] === labels[index - 1] && !words[index].previousSibling.textContent.trim();

  function paint() {
    words.forEach((word, index) => {
      const label = labels[index];
      word.ariaPressed = String(Boolean(label));
      word.className = `word ${options.buttons.find(({ value }) => value === label)?.className ?? ""}`;
      word.toggleAttribute("data-ends", Boolean(label) && !continues(index + 1));
      if (label) word.dataset.label = word.ariaDescription = label;
      else ["data-label", "aria-description"].forEach((name) => word.removeAttribute(name));
    });
  }

  return {
    press: options.press,
    show(shown, spans = []) {
      item = shown;
      words = text.draw(item);
      labels = item.tokens.map(([start, end]) => spans.find(([from, to]) => from < end && start < to)?.[2]);
      paint();
    },
    value() {
      const spans = [];
      item.tokens.forEach(([start, end], index) => {
        if (continues(index)) spans.at(-1)[1] = end;
        else if (labels[index]) spans.push([start, end, labels[index]]);
      });
      return spans;
    },
  };
}
