// Type a tag and press Enter or a comma. A tag still being typed counts too.

const folded = (text) => text.trim().replace(/\s+/g, " ").toLowerCase();

export default function mount(root, { changed }) {
  const [input, chips, offered] = ["input", ".chips", "datalist"].map((part) => root.querySelector(part));
  let tags = new Set();

  function draw() {
    chips.replaceChildren(...[...tags].map(chipOf));
  }

  function chipOf(tag) {
    const chip = Object.assign(document.createElement("button"), { type: "button", textContent: `${tag} ×` });
    chip.ariaLabel = `${chips.dataset.remove} ${tag}`;
    chip.addEventListener("click", () => {
      tags.delete(tag);
      draw();
      changed();
      input.focus();
    });
    return chip;
  }

  const typed = () => input.value.split(/[,，]/).map(folded).filter(Boolean);

  function add() {
    for (const tag of typed()) {
      tags.add(tag);
      if (![...offered.options].some(({ value }) => value === tag)) offered.append(new Option("", tag));
    }
    input.value = "";
    draw();
    changed();
  }

  root.querySelector(".entry button").addEventListener("click", add);
  input.addEventListener("input", () => (/[,，]/.test(input.value) ? add() : changed()));
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || !typed().length) return;
    event.preventDefault(); // Enter on an empty box still submits.
    add();
  });

  return {
    show(item, given = []) {
      tags = new Set(given);
      input.value = "";
      draw();
    },
    value: () => [...new Set([...tags, ...typed()])],
  };
}
