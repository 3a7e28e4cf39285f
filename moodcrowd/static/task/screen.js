// Everything on the annotator's page around the answer sheet.

export const byId = (id) => document.getElementById(id);

export function offer(...actions) {
  for (const button of document.querySelectorAll(".task-actions [data-action]")) {
    button.hidden = !actions.includes(button.dataset.action);
  }
}

export const isOffered = (action) => !document.querySelector(`[data-action=${action}]`).hidden;

function reveal(...ids) {
  for (const id of ["work", "rest", "practice", "correcting", "feedback", "unheard", "failure"]) {
    byId(id).hidden = !ids.includes(id);
  }
}

function showOnly(root, attribute, value) {
  for (const element of root.querySelectorAll(`[data-${attribute}]`)) {
    element.hidden = element.dataset[attribute] !== String(value);
  }
}

export function showWork({ practice, correcting }) {
  reveal("work", practice && "practice", correcting && "correcting");
  byId("questions").inert = false;
  scrollTo(0, 0);
  byId("item").focus({ preventScroll: true }); // A screen reader then reads the new item.
}

export function showRest({ state, reason, completion }) {
  reveal("rest");
  showOnly(byId("rest"), "state", state);
  showOnly(byId("rest"), "reason", reason);
  byId("completion").hidden = !completion;
  byId("code").textContent = completion?.code ?? "";
  byId("return").hidden = !completion?.url;
  if (completion?.url) byId("return").href = completion.url;
}

export function showFeedback({ right, described, explanation }) {
  reveal("work", "feedback");
  const feedback = byId("feedback");
  feedback.className = `notice ${right ? "success" : "warning"}`;
  showOnly(feedback, "verdict", right);
  byId("truth").textContent = described.join("; ");
  byId("explanation").textContent = explanation;
  byId("questions").inert = true;
  feedback.scrollIntoView({ block: "center" });
}

export function showFailure(message) {
  byId("failure").textContent = message;
  byId("failure").hidden = false;
}

export function showProgress({ answered, of }) {
  byId("count").textContent = byId("count").dataset.text.replace("{count}", answered);
  byId("progress").value = of ? answered / of : 0;
}
