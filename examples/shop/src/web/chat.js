// The chat: its entries as they arrive, and a card for each call that waits for a decision.

import { byId, element, post } from "./dom.js";
import { showOrders } from "./page.js";

/** @typedef {{kind: string, text: string, call?: string, failed?: boolean}} Entry */
/** @typedef {{token: string, tool: string, reason: string, arguments: string}} Card */

/** @param {Entry} entry */
function show({ kind, text, call = "", failed }) {
  const last = byId("entries").lastElementChild;
  if (kind === "problem") {
    byId("problem").textContent = `Error: ${text}`;
  } else if (kind === "result") {
    const result = element("div", "", failed ? "result failed" : "result");
    result.append(element("pre", call), element("pre", text));
    byId("entries").append(result);
  } else if (kind === "model" && last?.className === "model") {
    last.append(text);
  } else {
    byId("entries").append(element("p", text, kind));
  }
}

/** @param {Card} card */
function makeCard({ token, tool, reason, arguments: input }) {
  const shown = element("pre", `${tool} ${input}`);
  const editor = Object.assign(element("textarea", input), { ariaLabel: "Arguments", rows: 5 });
  const approve = element("button", "Approve", "main");
  const edit = element("button", "Edit");
  const deny = element("button", "Deny");
  // The next card moves into this one's place, so the second half of a double click must not count.
  /** @type {(click: MouseEvent, action: object) => unknown} */
  const decide = (click, action) => click.detail < 2 && act({ ...action, token });
  approve.onclick = (click) =>
    decide(click, editor.value === input ? { action: "approve" } : { action: "edit", arguments: editor.value });
  deny.onclick = (click) => decide(click, { action: "deny" });
  edit.onclick = () => {
    shown.replaceWith(editor);
    edit.hidden = true;
    editor.focus();
  };
  const buttons = element("div", "", "buttons");
  buttons.append(approve, edit, deny);
  const card = Object.assign(element("div", "", "card"), { id: token, role: "group", ariaLabel: reason });
  card.append(element("p", reason), shown, buttons);
  return card;
}

/** Shows what the server has saved. A card that is already there keeps its edit. */
async function refresh() {
  const response = await fetch("/chat");
  if (!response.ok) throw new Error(await response.text());
  /** @type {{model: string, entries: Entry[], cards: Card[]}} */
  const { model, entries, cards } = await response.json();
  byId("model").textContent = model;
  byId("entries").replaceChildren();
  entries.forEach(show);
  byId("cards").replaceChildren(...cards.map((card) => document.getElementById(card.token) ?? makeCard(card)));
  byId("resume").hidden = cards.length > 0 || (entries.at(-1)?.kind ?? "model") === "model";
  await showOrders();
}

/** @param {Response} response */
async function follow(response) {
  if (!response.ok || !response.body) throw new Error(await response.text());
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) show(JSON.parse(line));
    byId("scroll").scrollTo(0, byId("scroll").scrollHeight);
  }
}

/**
 * Sends an action, if there is one, and brings the page up to date.
 * @param {object} [action]
 */
async function act(action) {
  const chat = /** @type {HTMLFieldSetElement} */ (byId("chat"));
  chat.disabled = true;
  byId("problem").textContent = "";
  try {
    if (action) await follow(await post("/chat", action));
    await refresh();
  } catch (error) {
    byId("problem").textContent = error instanceof TypeError ? "The shop did not answer. Try again." : String(error);
  } finally {
    chat.disabled = false;
    byId("scroll").scrollTo(0, byId("scroll").scrollHeight);
  }
}

byId("say").addEventListener("submit", async (event) => {
  event.preventDefault();
  const words = /** @type {HTMLInputElement} */ (byId("words"));
  const text = words.value;
  const said = () => document.querySelectorAll(".user").length;
  const before = said();
  words.value = "";
  await act({ action: "say", text });
  // A message that the shop did not take is not lost.
  if (said() === before) words.value = text;
  words.focus();
});
byId("resume").addEventListener("click", () => act({ action: "resume" }));
byId("restart").addEventListener("click", () => act({ action: "restart" }));
act();
