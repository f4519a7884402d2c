/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Everything from a model or a tool goes in as `textContent`, never as markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} textContent
 */
export const element = (tag, textContent, className = "") =>
  Object.assign(document.createElement(tag), { textContent, className });

/**
 * @param {string} path
 * @param {unknown} body
 */
export const post = (path, body) =>
  fetch(path, { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) });
