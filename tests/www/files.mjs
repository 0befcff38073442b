// Files on disk, and dropping them on the page as a file manager does.

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export const PNG = Buffer.from("89504e470d0a1a0a0000000d49484452", "hex");

/** Writes `files`, named by their paths, and gives a way to find each. */
export function onDisk(t, files) {
  const root = mkdtempSync(join(tmpdir(), "shouldertap-www-"));
  t.after(() => rmSync(root, { recursive: true }));
  const path = (name) => join(root, name);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
  }
  return path;
}

/** Through the browser's own protocol, as a page cannot make a drop that holds a folder. */
export async function drop(page, ...files) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: 100, y: 300, data });
  }
  await session.detach();
}

/** The addresses that the page asks for from now on, but for its own files. */
export function requestsFrom(page) {
  const own = new URL(".", page.url()).href;
  const urls = [];
  page.on("request", (request) => {
    const isOwn = request.method() === "GET" && request.url().startsWith(own);
    if (!isOwn && !request.url().startsWith("blob:")) urls.push(request.url());
  });
  return urls;
}
