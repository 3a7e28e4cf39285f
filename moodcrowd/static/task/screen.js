// Everything on the annotator's page around the answer sheet.

import { say } from "./voice.js";

export const byId = (id) => document.getElementById(id);

let answered = 0;

export function offer(...actions) {
  for (const button of document.querySelectorAll(".task-actions [data-action]")) {
    button.hidden = !actions.includes(button.dataset.action);
  }
}

export const isOffered = (action) => !document.querySelector(`[data-action=${action}]`).hidden;

function reveal(...ids) {
  say("");
  for (const id of ["work", "rest", "practice", "correcting", "feedback", "unheard", "failure"]) {
    byId(id).hidden = !ids.includes(id);
  }
}

function showOnly(root, attribute, value) {
  for (const element of root.querySelectorAll(`[data-${attribute}]`)) {
    element.hidden = element.dataset[attribute] !== String(value);
  }
}

export function showWork({ item, practice, correcting }) {
  reveal("work", practice && "practice", correcting && "correcting");
  byId("questions").inert = false;
  scrollTo(0, 0);
  // A screen reader says this name: one sentence, where the text itself may be a button a word.
  const lead = byId(correcting ? "correcting" : practice ? "practice" : "count").textContent;
  byId("item").ariaLabel = `${lead.replace(/[.。]$/, "")}. ${item.text}`;
  byId("item").focus({ preventScroll: true });
}

export function showRest({ state, reason, completion }) {
  const before = byId("rest").hidden ? "" : byId("rest").innerText;
  reveal("rest");
  showOnly(byId("rest"), "state", state);
  showOnly(byId("rest"), "reason", reason);
  byId("too-late").hidden = state !== "done" || answered > 0 || Boolean(completion);
  byId("completion").hidden = !completion;
  byId("code").textContent = completion?.code ?? "";
  byId("return").hidden = !completion?.url;
  if (completion?.url) byId("return").href = completion.url;
  if (byId("rest").innerText !== before) byId("rest").focus(); // Not at each poll, which changes nothing.
}

export function showOffline(isOffline) {
  if (isOffline && byId("offline").hidden) say(byId("offline").textContent);
  byId("offline").hidden = !isOffline;
}

export function showHelp({ changed = false } = {}) {
  byId("changed").hidden = !changed;
  byId("help").showModal();
}

export function showFeedback({ right, described, explanation }) {
  reveal("work", "feedback");
  const feedback = byId("feedback");
  feedback.className = `notice ${right ? "success" : "warning"}`;
  showOnly(feedback, "verdict", right);
  byId("truth").textContent = described.join("; ");
  byId("explanation").textContent = explanation;
  byId("questions").inert = true;
  feedback.focus({ preventScroll: true });
  feedback.scrollIntoView({ block: "center" });
}

export function showFailure(message) {
  byId("failure").textContent = message;
  byId("failure").hidden = false;
}

export function showProgress(progress) {
  answered = progress.answered;
  byId("count").textContent = byId("count").dataset.text.replace("{count}", answered).replace("{of}", progress.of);
  byId("progress").value = progress.of ? answered / progress.of : 0;
}
