// Acts as the person at the page's chat.
const assert = require("node:assert/strict");
const { execSync, spawn } = require("node:child_process");
const { once } = require("node:events");
const { createInterface } = require("node:readline");
const { chromium } = require("playwright-core");

const setup = JSON.parse(process.argv[2]);
let shop;

async function start(port) {
  shop = spawn(setup.shop, ["web", "--port", port, "--db", setup.db, ...setup.flags], { env: {} });
  const [line] = await once(createInterface(shop.stderr), "line");
  return new URL(line.replace("listening on ", ""));
}

async function kill() {
  shop.kill("SIGKILL");
  await once(shop, "exit");
}

const idle = (page) => page.locator("#chat:enabled").waitFor();
const texts = (page, selector) => page.locator(selector).allTextContents();
const problem = (page) => page.getByRole("alert").textContent();

async function press(page, name, within = page) {
  await within.getByRole("button", { name }).click();
  await idle(page);
}

const scenes = {
  async restart(page, url) {
    assert.match(await page.locator("#model").textContent(), /scripted/);
    await page.evaluate(() => {
      window.seen = new Set();
      const note = () => window.seen.add(document.querySelector(".model")?.firstChild.textContent);
      new MutationObserver(note).observe(document.body, { subtree: true, childList: true });
    });
    await press(page, "Send");
    assert.ok(await page.evaluate(() => window.seen.has("I ")), "the text comes in pieces");
    const [lamp, notebook] = [
      "Refund 45.00 EUR to Ada (ada@example.com) for ORD-1001?",
      "Refund 8.50 EUR to Ada (ada@example.com) for ORD-1002?",
    ];
    const card = (name) => page.getByRole("group", { name });
    assert.deepEqual(await texts(page, ".card p"), [lamp, notebook]);
    await page.screenshot({ path: `${setup.screenshots}/shop-chat-cards.png` });

    await kill();
    await press(page, "Approve", card(lamp));
    assert.match(await problem(page), /did not answer/);
    await page.getByLabel("Message").fill("Hello?");
    await press(page, "Send");
    assert.equal(await page.getByLabel("Message").inputValue(), "Hello?");
    await start(url.port);
    await press(page, "Approve", card(lamp));
    // The second half of a double click decides nothing.
    await card(notebook).getByRole("button", { name: "Approve" }).dispatchEvent("click", { detail: 2 });
    await idle(page);
    assert.deepEqual(await texts(page, ".card p"), [notebook]);

    // A decision that waits for another survives too.
    await kill();
    await start(url.port);
    await page.reload();
    await idle(page);
    await press(page, "Deny", card(notebook));

    for (const reloaded of [false, true]) {
      if (reloaded) await page.reload();
      await idle(page);
      assert.deepEqual(await texts(page, ".card, #problem:visible, #resume:visible"), []);
      assert.deepEqual(await texts(page, ".decision"), [`Approved: ${lamp}`, `Denied: ${notebook}`]);
      const [search, paid, denied, ...more] = await texts(page, ".result");
      assert.match(search, /^search_orders .*Desk lamp/s);
      assert.match(paid, /^refund_order .*45.00 EUR was paid back for ORD-1001/);
      assert.match(denied, /^refund_order .*ORD-1002.*DECLINED/);
      assert.deepEqual(more, []);
      assert.equal((await texts(page, ".model")).at(-1), "Of the two refunds, 1 went through.");
      assert.match(await page.getByRole("row", { name: "ORD-1001" }).textContent(), /refunded/);
      assert.match(await page.getByRole("row", { name: "ORD-1002" }).textContent(), /shipped/);
    }
    await page.screenshot({ path: `${setup.screenshots}/shop-chat.png` });
    await press(page, "New chat");
    assert.deepEqual(await texts(page, "#entries > *"), []);
  },

  async edit(page) {
    await page.getByLabel("Message").fill(setup.hostile);
    await press(page, "Send");
    assert.deepEqual(await texts(page, ".user, .model"), [setup.hostile, setup.hostile]);
    assert.ok((await page.locator(".result.failed").textContent()).includes(setup.hostile));
    assert.ok((await page.locator(".card pre").textContent()).includes(`${setup.hostile}\\u202e`));

    await press(page, "Edit");
    for (const [edit, why] of [
      ["{", /not JSON/],
      ['{"order_id": "ORD-1001", "reason": ""}', /refused.*reason/s],
      ['{"order_id": "ORD-1001", "reason": "Cracked."}', /cut off/],
    ]) {
      await page.getByLabel("Arguments").fill(edit);
      await press(page, "Approve");
      assert.match(await problem(page), why);
    }
    // The refund was paid, and then the model's reply broke off.
    await press(page, "Continue");
    assert.deepEqual(await texts(page, ".model"), [setup.hostile, "Done."]);
    assert.match((await texts(page, ".result")).at(-1), /Cracked.*45.00 EUR was paid back/s);
    assert.equal(await page.locator("main :is(img, script)").count(), 0);
    assert.equal(await page.evaluate(() => window.pwned), undefined);
  },
};

(async () => {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim(),
    args: ["--disable-quic", "--disable-background-networking"],
  });
  try {
    const url = await start("0");
    const page = await browser.newPage({ viewport: { width: 1200, height: 950 } });
    const errors = [];
    page.on("pageerror", (error) => errors.push(error));
    await page.goto(url.href);
    await idle(page);
    await scenes[setup.scene](page, url);
    assert.deepEqual(errors, []);
  } finally {
    shop?.kill();
    await browser.close();
  }
})();
