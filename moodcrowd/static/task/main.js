// The annotator's loop: show a turn, send the answer, show the turn that comes back with it.

import { messageOf, persist } from "../api.js";
import { createDraft } from "./draft.js";
import { createPlayer } from "./player.js";
import * as screen from "./screen.js";
import { createSheet } from "./sheet.js";

const { byId } = screen;
const setup = JSON.parse(byId("setup").textContent);
const isPreview = !setup.progress;
const draft = createDraft(!isPreview && `moodcrowd ${setup.api} ${setup.pseudonym}`);
const recent = setup.recent;
const CORRECTABLE = 10;

let turn; // What the server last told us to do.
let revisiting = null; // The index in `recent` of the answer on screen, when going back.
let poll;
let busy = false;
let isOutdated = false; // The owner has changed the instructions or the questions.

const shown = () => (revisiting === null ? turn : recent[revisiting]);

const player = createPlayer(document.querySelector(".player"));
const sheet = await createSheet(setup.questions, {
  player,
  changed: (values) => revisiting === null && draft.write({ lease: turn.lease, values }),
  submit: () => act("submit"),
});

async function send(call, body) {
  busy = true;
  document.body.ariaBusy = "true";
  byId("work").inert = true; // What is on screen must stay what is being sent.
  const reply = await persist(`${setup.api}${call}/`, body, screen.showOffline);
  busy = false;
  document.body.ariaBusy = "false";
  byId("work").inert = false;
  isOutdated ||= "edition" in reply.body && reply.body.edition !== setup.edition;
  if (reply.body.progress) screen.showProgress(reply.body.progress);
  if (!reply.ok) explain(reply);
  return reply.ok ? reply.body : null;
}

function explain({ status, body }) {
  if (sheet.showErrors(body)) return;
  // Any other name is a question that was added since the page loaded. The draft outlives a reload.
  const isNewQuestion = status === 400 && !["lease", "values", "reason", "detail"].some((name) => name in body);
  if (isNewQuestion) location.reload();
  else screen.showFailure(messageOf(body));
}

function showTurn(next = turn, pause = 1000) {
  // Owners pause a study to change it, and only the reply to an answer tells of a change.
  const wasHeld = ["draft", "paused"].includes(turn?.reason) && next.state === "work";
  if (isOutdated || wasHeld) return location.reload();
  turn = next;
  revisiting = null;
  clearTimeout(poll);
  const back = recent.length > 0 && "back";
  if (turn.state === "work") {
    const saved = draft.read();
    screen.showWork(turn);
    sheet.show(turn.item, saved?.lease === turn.lease ? saved.values : {});
    screen.offer(back, "skip", "flag", !sheet.isInstant && "submit");
  } else {
    player.load({});
    screen.showRest(turn);
    screen.offer(turn.reason !== "closed" && back);
    if (turn.state === "wait") poll = setTimeout(askForTurn, pause, Math.min(pause * 1.3, 5000));
  }
}

async function askForTurn(pause) {
  const next = await send("next", {});
  if (next) showTurn(next, pause);
}

async function sendAnswer({ lease, item, practice }, values) {
  draft.write({ lease, item, practice, values, sending: true });
  const reply = await send("answers", { lease, values });
  draft.write({ lease, values });
  if (reply && !practice) remember({ lease, item, values });
  return reply;
}

function remember(answer) {
  const index = recent.findIndex(({ lease }) => lease === answer.lease);
  if (index >= 0) recent[index] = answer;
  else if (recent.push(answer) > CORRECTABLE) recent.shift();
}

async function pass(call, reason) {
  const reply = await send(call, { lease: turn.lease, reason });
  if (reply) showTurn(reply.next);
}

const actions = {
  async submit() {
    byId("unheard").hidden = revisiting !== null || player.hasPlayed(setup.listen);
    if (!byId("unheard").hidden || !sheet.isComplete()) return;
    const interrupted = revisiting !== null && draft.read();
    const reply = await sendAnswer(shown(), sheet.values());
    if (!reply) return;
    if (interrupted) draft.write(interrupted);
    else draft.clear();
    if (!reply.feedback) return showTurn(reply.next);
    turn = reply.next;
    screen.showFeedback(reply.feedback);
    screen.offer("proceed");
  },
  back() {
    clearTimeout(poll);
    revisiting = (revisiting ?? recent.length) - 1;
    screen.showWork({ item: shown().item, correcting: true });
    sheet.show(shown().item, shown().values);
    screen.offer(revisiting > 0 && "back", "resume", !sheet.isInstant && "submit");
  },
  skip: () => pass("skips", ""),
  flag() {
    byId("reason").value = byId("flagging").returnValue = "";
    byId("flagging").showModal();
  },
  resume: () => showTurn(),
  proceed: () => showTurn(),
  help: () => screen.showHelp(),
};

const act = (action) => (busy && action !== "help") || actions[action]();

function actionOf({ key, target }) {
  if (key === "Enter") {
    const hasOwnUse = target.matches("a, textarea, button:not([aria-pressed=true])");
    if (hasOwnUse) return null;
    return ["proceed", "submit"].find(screen.isOffered);
  }
  const action = { b: "back", s: "skip", f: "flag" }[key.toLowerCase()];
  return action && screen.isOffered(action) ? action : null;
}

addEventListener("keydown", (event) => {
  const { key, target } = event;
  const isTyping = target.matches("textarea, input:not([type=range], [type=checkbox])") && key !== "Enter";
  const isCombination = event.ctrlKey || event.metaKey || event.altKey || event.isComposing;
  if (isTyping || isCombination || event.defaultPrevented || document.querySelector("dialog[open]")) return;
  // A held key must not answer items that nobody has read.
  if (event.repeat || busy) return key === "Enter" && event.preventDefault();
  const action = actionOf(event);
  const canAnswer = !byId("work").hidden && !byId("questions").inert;
  if (action || (canAnswer && (player.press(key) || sheet.press(key)))) event.preventDefault();
  if (action) act(action);
});
for (const button of document.querySelectorAll("[data-action]")) {
  button.addEventListener("click", (event) => {
    // The second half of a double tap would land on the next item.
    if (event.detail < 2 || button.dataset.action === "back") act(button.dataset.action);
  });
}
byId("flagging").addEventListener("close", ({ target }) => target.returnValue && pass("flags", byId("reason").value));
byId("work").addEventListener("submit", (event) => event.preventDefault());

if (!isPreview) screen.showProgress(setup.progress);
const unsent = draft.read();
if (unsent?.sending) await sendAnswer(unsent, unsent.values);
await askForTurn();

// After a pilot or in mid-work, nobody should carry on by instructions that they have not read.
const lastRead = createDraft(!isPreview && `moodcrowd ${setup.api} ${setup.pseudonym} instructions`);
const instructions = byId("instructions").textContent;
if ((lastRead.read() ?? instructions) !== instructions) screen.showHelp({ changed: true });
lastRead.write(instructions);
