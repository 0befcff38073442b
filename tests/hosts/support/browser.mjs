import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { chromium } from "playwright-core";
import { ensureChromium } from "../../../scripts/toolchain.mjs";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".mjs": "text/javascript" };

/** A static server that knows nothing of wasm, for the length of a test. */
export async function serveFiles(context, dir, headers = {}) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    const type = TYPES[extname(pathname)];
    const body = type && (await readFile(join(dir, pathname)).catch(() => undefined));
    if (body) response.writeHead(200, { ...headers, "content-type": type }).end(body);
    else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

/** What the page at `origin` puts in its `<output>`. Rejects with the first error it throws. */
export async function outputOfPage(origin) {
  const browser = await chromium.launch({ executablePath: ensureChromium().chromium });
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    const failure = new Promise((_, reject) => page.on("pageerror", reject));
    const output = page
      .goto(`${origin}/index.html`)
      .then(() => page.locator("output:not(:empty)").textContent());
    return await Promise.race([output, failure]);
  } finally {
    await browser.close();
  }
}
