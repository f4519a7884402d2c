// Acts as the browser's agent, and as the person at the page.
const assert = require("node:assert/strict");
const { execSync } = require("node:child_process");
const { chromium } = require("playwright-core");

const setup = JSON.parse(process.argv[2]);

async function visit(page) {
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(setup.url);
  assert.match(await page.evaluate(() => String(document.modelContext?.registerTool)), /native code/);

  const tools = () =>
    page.evaluate(async () =>
      (await document.modelContext.getTools()).map(({ name, description, annotations }) => ({
        name,
        description,
        annotations,
      })),
    );
  const registered = async (count) => {
    for (let tries = 0; tries < 200 && (await tools()).length < count; tries++) await page.waitForTimeout(50);
    return tools();
  };
  const call = (name, input) =>
    page.evaluate(
      async ([name, input]) => {
        const tool = (await document.modelContext.getTools()).find((tool) => tool.name === name);
        return document.modelContext.executeTool(tool, input);
      },
      [name, input],
    );

  const shops = await registered(6);
  const having = (hint) => shops.filter((tool) => tool.annotations[hint]).map((tool) => tool.name);
  assert.equal(having("readOnlyHint").length, 4);
  assert.deepEqual(having("consequentialHint"), ["refund_order"]);

  await page.addScriptTag({ url: "/tools.js" });
  await page.addScriptTag({ content: setup.foreignScript });
  // Through the HTML parser, which would end the script at a closing tag inside a description.
  await page.evaluate(
    (script) => document.body.append(document.createRange().createContextualFragment(`<script>${script}</script>`)),
    setup.hostileScript,
  );
  const all = await registered(7);
  assert.deepEqual(all.map((tool) => tool.name).sort(), [...shops.map((tool) => tool.name), "hostile"].sort());
  assert.equal(all.find((tool) => tool.name === "hostile").description, setup.hostile);

  assert.match(await call("search_orders", { email: "ada@example.com", limit: 1 }), /Fountain pen/);
  assert.match(JSON.parse(await call("get_customer", { id: "x" })).error, /^INVALID_ARGUMENTS/);
  assert.equal(await call("cancel_order", { order_id: "ORD-1003" }), "ORD-1003 is now cancelled.");

  // Hidden characters are spelt out in the page's prompt, and then in the browser's own.
  const misleading = { order_id: "ORD-1002", reason: "See invoice\u202efdp\u200b.exe" };
  const spelt = "See invoice\\u202efdp\\u200b.exe";
  const inPage = call("refund_order", misleading);
  await page.locator("dialog").getByText(spelt).waitFor();
  await page.getByRole("button", { name: "Decline" }).click();
  await inPage;
  await page.evaluate(() => {
    const bypass = (event) => {
      event.stopPropagation();
      window.escapeHidden = event.detail.escapeHidden;
    };
    window.addEventListener("toolapproval", bypass, { capture: true, once: true });
  });
  const prompt = page.waitForEvent("dialog");
  const inBrowser = call("refund_order", misleading);
  assert.ok((await prompt).message().includes(spelt));
  await (await prompt).dismiss();
  assert.match(JSON.parse(await inBrowser).error, /^DECLINED/);
  const changed = await page.evaluate(() =>
    Array.from({ length: 0x110000 }, (_, code) => window.escapeHidden(String.fromCodePoint(code)))
      .filter((shown) => shown.length > 2)
      .join(""),
  );
  assert.equal(changed, setup.everyHiddenCharacter);

  // Two at once are asked one after the other.
  const declined = call("refund_order", { order_id: "ORD-1002", reason: "<img src=x onerror='window.pwned=1'>" });
  await page.locator("dialog").getByText("<img src=x").waitFor();
  const approved = call("refund_order", { order_id: "ORD-1001", reason: "It arrived broken." });
  await page.getByRole("button", { name: "Decline" }).click();
  assert.match(JSON.parse(await declined).error, /^DECLINED/);
  await page.locator("dialog").getByText("Refund 45.00 EUR to Ada (ada@example.com) for ORD-1001?").waitFor();
  await page.screenshot({ path: setup.screenshot });
  await page.getByRole("button", { name: "Approve" }).click();
  assert.equal(await approved, "45.00 EUR was paid back for ORD-1001.");
  await page.getByRole("cell", { name: "refunded" }).waitFor();

  assert.match(JSON.parse(await call("hostile", {})).error, /^UNKNOWN: .*\n.*check before/);
  assert.equal(await page.evaluate(() => window.pwned), undefined);
  assert.deepEqual(errors, []);
}

(async () => {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim(),
    args: ["--enable-features=WebMCP,WebMCPTesting", "--disable-quic", "--disable-background-networking"],
  });
  try {
    await visit(await browser.newPage({ viewport: { width: 900, height: 900 } }));
    console.log(`Chromium ${browser.version()}`);
  } finally {
    await browser.close();
  }
})();
