// The dot's place in each second of media time. A pause or a stall records nothing, and playing a
// part again records over it.

import { createPlane } from "../task/plane.js";

export default function mount(root, { player, changed }) {
  const { audio } = player;
  const counter = root.querySelector("[data-text]");
  let samples = new Map();

  const plane = createPlane(root, record);
  audio.addEventListener("timeupdate", record);

  function record() {
    const isPlaying = !audio.paused && !audio.seeking && audio.readyState >= audio.HAVE_FUTURE_DATA;
    if (!isPlaying || !plane.point) return;
    const before = samples.size;
    samples.set(Math.floor(audio.currentTime), plane.point);
    if (samples.size === before) return;
    count();
    changed();
  }

  const count = () => (counter.textContent = counter.dataset.text.replace("{count}", samples.size));

  return {
    show(item, trace = []) {
      samples = new Map(trace.map(([second, valence, arousal]) => [second, [valence, arousal]]));
      plane.place(undefined);
      count();
    },
    value: () => [...samples].map(([second, point]) => [second, ...point]).sort(([a], [b]) => a - b),
  };
}
