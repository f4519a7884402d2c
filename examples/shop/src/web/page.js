// The orders, and the prompts of the browser's own agent.

import { byId, element, post } from "./dom.js";

/** @typedef {{order_id: string, item: string, placed_on: string, status: string, total_cents: number}} Order */
/** @typedef {{tool: string, arguments: Record<string, unknown>, reason: string, escapeHidden(text: string): string}} Question */

const euros = new Intl.NumberFormat("en", { style: "currency", currency: "EUR" });

export async function showOrders() {
  const email = /** @type {HTMLInputElement} */ (byId("email")).value;
  const response = await post("/tools", { name: "search_orders", arguments: { email } });
  /** @type {{text: string, json?: Order[]}} */
  const { text, json: orders = [] } = await response.json();
  const rows = orders.map((order) => {
    const cells = [order.order_id, order.item, order.placed_on, order.status, euros.format(order.total_cents / 100)];
    const row = element("tr", "");
    row.append(...cells.map((cell) => element("td", cell)));
    return row;
  });
  byId("orders").replaceChildren(...rows);
  byId("message").textContent = rows.length > 0 ? "" : text.replace("[]\n", "");
}

/**
 * @param {Question} question
 * @returns {Promise<boolean>}
 */
function ask(question) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("approval"));
  const details = [["tool", question.tool], ...Object.entries(question.arguments)];
  byId("reason").textContent = question.escapeHidden(question.reason);
  byId("details").replaceChildren(
    ...details.flatMap(([name, value]) => [
      element("dt", question.escapeHidden(name)),
      element("dd", question.escapeHidden(typeof value === "string" ? value : JSON.stringify(value))),
    ]),
  );
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "approve"), { once: true });
  });
}

document.addEventListener("toolapproval", (event) => {
  const { detail } = /** @type {CustomEvent} */ (event);
  detail.respondWith(ask(detail));
});

document.addEventListener("toolresult", (event) => {
  const { detail } = /** @type {CustomEvent} */ (event);
  byId("log").append(element("li", `${detail.tool} ${JSON.stringify(detail.arguments)}\n${detail.text}`));
  showOrders();
});

byId("search").addEventListener("submit", (event) => {
  event.preventDefault();
  showOrders();
});

byId("agent").textContent =
  "modelContext" in document || "modelContext" in navigator
    ? "This browser's agent can use the shop's tools."
    : "This browser has no WebMCP. In Chromium, start it with --enable-features=WebMCP.";
showOrders();
