import mountTags from "../questions/tags.js";
import { createMining } from "./mining.js";
import { byId } from "./page.js";

export default function mount(context) {
  const tags = mountTags(byId("tags"), { changed() {} });
  return createMining(context, {
    show: tags.show,
    start: () => byId("tags").querySelector("input").focus(),
    words: tags.value,
    move: () => ({ tags: tags.value() }),
  });
}
