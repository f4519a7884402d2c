(() => {
  /** @typedef {{name: string, annotations: {readOnlyHint: boolean}}} Tool */
  /** @typedef {{token: string, tool: string, arguments: unknown, reason: string}} Pending */
  /** @typedef {{text: string, isError: boolean, pending?: Pending}} Reply */
  /** @typedef {{registerTool(tool: object, options: {signal: AbortSignal}): Promise<void> | void}} ModelContext */
  /** @typedef {{runs: Map<string, {source: string, stop: AbortController}>, asking: Promise<unknown>}} Shared */

  const source = "CONFIGURATION";
  /** @type {{host: string, endpoint: string, tools: Tool[]}} */
  const { host, endpoint, tools } = JSON.parse(source);
  /** @type {ModelContext | undefined} */
  const context = Reflect.get(document, "modelContext") ?? Reflect.get(navigator, "modelContext");
  if (location.host !== host.toLowerCase() || !context) return;

  // A second run changes nothing, or replaces the tools of the same endpoint.
  const key = Symbol.for("tool-runtime.webmcp");
  /** @type {Shared} */
  const shared = Reflect.get(globalThis, key) ?? { runs: new Map(), asking: Promise.resolve() };
  Reflect.set(globalThis, key, shared);
  const earlier = shared.runs.get(endpoint);
  if (earlier?.source === source) return;
  earlier?.stop.abort();
  const stop = new AbortController();
  shared.runs.set(endpoint, { source, stop });

  /**
   * @param {object} body
   * @param {AbortSignal} [signal]
   * @returns {Promise<Reply>}
   */
  async function post(body, signal) {
    const headers = { "content-type": "application/json" };
    const response = await fetch(endpoint, { method: "POST", headers, body: JSON.stringify(body), signal });
    if (response.status === 401 || response.status === 403) {
      return { text: "FORBIDDEN: The site refused the call.\nStop and tell the user.", isError: true };
    }
    if (!response.ok) throw new Error(`${endpoint} answered ${response.status}`);
    return response.json();
  }

  /**
   * Spells out the characters that could mislead a reader, as `tool_runtime::escape_hidden` does.
   * @param {string} text
   * @returns {string}
   */
  function escapeHidden(text) {
    const hidden = /(?![\n\t])[\p{Cc}\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u206f\ufeff\u{e0000}-\u{e007f}]/gu;
    /** @param {string} unit */
    const spell = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
    return text.replace(hidden, (character) => character.split("").map(spell).join(""));
  }

  /**
   * Asks through the page's own prompt if it has one. The token stays here.
   * @param {Pending} pending
   * @returns {Promise<boolean> | boolean}
   */
  function ask({ tool, arguments: input, reason }) {
    /** @type {Promise<boolean> | boolean | undefined} */
    let answer;
    /** @param {Promise<boolean> | boolean} given */
    const respondWith = (given) => {
      answer = given;
    };
    const detail = { tool, arguments: input, reason, respondWith, escapeHidden };
    document.dispatchEvent(new CustomEvent("toolapproval", { detail }));
    return answer ?? confirm(escapeHidden(`${reason}\n\n${tool} ${JSON.stringify(input, null, 2)}`));
  }

  /**
   * @param {Tool} tool
   * @param {unknown} input
   * @param {AbortSignal} [signal]
   * @returns {Promise<Reply>}
   */
  async function call({ name, annotations }, input, signal) {
    const request = { name, arguments: input ?? {} };
    try {
      const reply = await post(request, signal);
      const { pending } = reply;
      if (!pending) return reply;
      // One question at a time, so that no answer is taken for another call's.
      const answer = shared.asking.then(() => !signal?.aborted && ask(pending)).catch(() => false);
      shared.asking = answer;
      return await post({ ...request, decision: { token: pending.token, approve: (await answer) === true } }, signal);
    } catch (error) {
      console.error(error);
      const text = annotations.readOnlyHint
        ? "UNAVAILABLE: The site did not answer.\nTry again; if it keeps failing, tell the user."
        : "UNKNOWN: The site did not answer.\nIt may have taken effect: check before you call it again.";
      return { text, isError: true };
    }
  }

  tools.forEach(async (tool) => {
    /**
     * The text of a thrown error does not reach the agent, so an error is returned.
     * @param {unknown} input
     * @param {{signal?: AbortSignal}} [options]
     */
    const execute = async (input, options) => {
      const { text, isError } = await call(tool, input, options?.signal);
      const detail = { tool: tool.name, arguments: input, text, isError };
      document.dispatchEvent(new CustomEvent("toolresult", { detail }));
      return isError ? { error: text } : text;
    };
    try {
      await context.registerTool({ ...tool, execute }, { signal: stop.signal });
    } catch (error) {
      if (!stop.signal.aborted) console.error(`The tool ${tool.name} was not registered.`, error);
    }
  });
})();
