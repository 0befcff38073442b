// The stock Firefox over WebDriver BiDi, with a throwaway home, and kept to loopback.

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch } from "puppeteer-core";
import { serveSite } from "../../www/bundle.mjs";

export async function listen(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { port: server.address().port, close: () => server.close().closeAllConnections() };
}

/** Firefox uses no proxy for loopback, and whatever else it asks for ends here. */
const deadEnd = await listen((_, response) => response.writeHead(403).end());

/** Puppeteer's own preferences turn off updates, health reports and safe browsing as well. */
const extraPrefsFirefox = {
  "datareporting.usage.uploadEnabled": false,
  "app.normandy.enabled": false,
  "browser.region.network.url": "",
  "dom.push.connection.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "network.captive-portal-service.enabled": false,
  "network.dns.disablePrefetch": true,
  "network.trr.mode": 5,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
  "toolkit.telemetry.enabled": false,
  "toolkit.telemetry.unified": false,
  "network.proxy.type": 1,
  "network.proxy.http": "127.0.0.1",
  "network.proxy.http_port": deadEnd.port,
  "network.proxy.ssl": "127.0.0.1",
  "network.proxy.ssl_port": deadEnd.port,
  "network.proxy.allow_bypass": false,
  "network.proxy.failover_direct": false,
};

const site = await serveSite(0);
const home = mkdtempSync(join(tmpdir(), "shouldertap-firefox-"));
const browser = await launch({
  browser: "firefox",
  executablePath: process.env.FIREFOX,
  extraPrefsFirefox,
  defaultViewport: { width: 1280, height: 900 },
  // Without the last, a release of Firefox ignores `services.settings.server`.
  env: { HOME: home, PATH: process.env.PATH, LANG: "C.UTF-8", MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
});

after(async () => {
  await browser.close();
  await site.stop();
  deadEnd.close();
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
});

/** A test with a page that has nothing stored. An uncaught error in the page fails it. */
export function pageTest(name, body) {
  test(name, async (t) => {
    const context = await browser.createBrowserContext();
    t.after(() => context.close());
    const page = await context.newPage();
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    await page.goto(site.url);
    await body(page, t);
    assert.deepEqual(errors, []);
  });
}

// By text and label, since each query of Firefox's accessibility tree takes seconds.
const at = (page, path) => page.locator(`xpath/${path}`);
export const press = (page, name) => at(page, `//button[.="${name}"]`).click();
export const visit = (page, name) => at(page, `//a[starts-with(., "${name}")]`).click();
export const field = (page, name) =>
  at(
    page,
    `//*[self::input or self::textarea][@aria-label="${name}" or ancestor::label[starts-with(., "${name}")]]`,
  );

/** Waits until the page shows the text, or a match of the pattern. */
export async function see(page, expected) {
  const shows = (text, isPattern) => {
    const shown = document.body.innerText;
    return isPattern ? new RegExp(text).test(shown) : shown.includes(text);
  };
  await page
    .waitForFunction(
      shows,
      { polling: 100 },
      expected.source ?? expected,
      expected instanceof RegExp,
    )
    .catch(async (cause) => {
      const shown = await page.evaluate("document.body.innerText");
      throw new Error(`The page does not show ${expected}, but:\n${shown}`, { cause });
    });
}
