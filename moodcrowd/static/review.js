// Keys for the review desk, whose forms then swap it in place so that no key press is lost to a page load.

const desk = () => document.querySelector("#desk");
const status = document.querySelector("#desk-status");
let busy = false;

addEventListener("keydown", (event) => {
  // A key that is held down must not rule on items unseen.
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  const button = [...desk().querySelectorAll("[data-key]")].find((each) => each.dataset.key === event.key.toLowerCase());
  if (!button) return;
  event.preventDefault();
  button.click();
});

addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches("[data-swap]")) return;
  event.preventDefault();
  if (busy) return;
  const fields = new URLSearchParams(new FormData(form, event.submitter));
  const request = form.method === "post" ? [form.action, { method: "POST", body: fields }] : [`?${fields}`];
  busy = true;
  desk().ariaBusy = "true";
  try {
    const reply = await fetch(...request);
    const next = new DOMParser().parseFromString(await reply.text(), "text/html").querySelector("#desk");
    if (!next) throw new Error("no desk in the reply");
    desk().replaceWith(next);
    history.replaceState(null, "", reply.url);
    status.hidden = true;
    next.querySelector("[tabindex='-1']")?.focus({ preventScroll: true });
  } catch {
    status.hidden = false;
  } finally {
    busy = false;
    desk().ariaBusy = "false";
  }
});
