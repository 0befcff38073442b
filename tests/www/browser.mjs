// Chromium on the built page, which a plain static server holds below a path.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname } from "node:path";
import { after, test } from "node:test";
import axe from "axe-core";
import { chromium } from "playwright-core";

const TYPES = { ".html": "text/html", ".css": "text/css", ".svg": "image/svg+xml" };

export async function listen(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}`, close };
}

const files = await listen(async (request, response) => {
  const name = basename(request.url.split("?")[0]);
  const body = await readFile(new URL(`../../www/dist/${name}`, import.meta.url)).catch(() => null);
  response.writeHead(body ? 200 : 404, {
    "content-type": TYPES[extname(name)] ?? "text/javascript",
  });
  response.end(body);
});
export const site = `${files.url}/chat/index.html`;

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(async () => {
  await browser.close();
  files.close();
});

/** A test with a page in a fresh profile. An uncaught error in the page fails it. */
export function pageTest(name, body, options = {}) {
  test(name, async (t) => {
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await browser.newContext({ locale: "en-US", permissions, ...options });
    t.after(() => context.close());
    context.setDefaultTimeout(90_000);
    const errors = [];
    context.on("weberror", (error) => errors.push(error.error().stack));
    const page = await context.newPage();
    await page.goto(site);
    await body(page, t);
    assert.deepEqual(errors, []);
  });
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const press = (page, name) => button(page, name).click();
export const visit = (page, name) => page.getByRole("link", { name, exact: true }).click();
export const see = (page, text) =>
  page
    .getByText(text)
    .and(page.locator(":not(.unseen *)"))
    .filter({ visible: true })
    .first()
    .waitFor();

/** Sends the story's next messages, and waits for the replies. */
export async function playTurns(page, turns) {
  for (let turn = 0; turn < turns; turn++) {
    const replies = await page.locator(".copy").count();
    await page.locator(".suggestion:visible").click();
    await page.locator(".copy").nth(replies).waitFor();
  }
}

export async function type(page, text) {
  await page.getByRole("textbox", { name: "Message", exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

export async function assertAccessible(page, where) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run()");
  const found = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
  assert.deepEqual(found, [], where);
  const overflows = await page
    .locator("html, header, .log, .project, .requests, .replay, .learn, .wire")
    .evaluateAll((all) => all.filter((e) => e.scrollWidth > e.clientWidth).map((e) => e.className));
  assert.deepEqual(overflows, [], `${where} scrolls sideways`);
}
