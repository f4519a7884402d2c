// Opens a report, and checks that the given text is shown and does nothing.
const assert = require("node:assert/strict");
const { execSync } = require("node:child_process");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const [file, text] = process.argv.slice(2);

(async () => {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim(),
    args: ["--disable-quic", "--disable-background-networking"],
  });
  try {
    const page = await browser.newPage();
    /** @type {string[]} */
    const requests = [];
    page.on("request", (request) => requests.push(request.url()));
    const url = pathToFileURL(file).href;
    await page.goto(url);
    assert.equal(await page.title(), "Tool evaluation on m");
    assert.equal(await page.locator("script, img, b").count(), 0);
    assert.equal(await page.locator("h2").textContent(), text);
    // The model's words, the tool's error and the tool's result.
    const said = await page.locator("dd").allTextContents();
    assert.equal(said.filter((one) => one === text).length, 3);
    assert.deepEqual(requests, [url]);
  } finally {
    await browser.close();
  }
})();
