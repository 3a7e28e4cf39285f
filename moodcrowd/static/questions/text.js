export default function mount(root, { changed }) {
  const area = root.querySelector("textarea");
  area.addEventListener("input", changed);
  return {
    show: (item, text = "") => (area.value = text),
    value: () => (area.value.trim() ? area.value : undefined),
  };
}
