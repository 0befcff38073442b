import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** A folder with these files that lasts as long as the test. */
export function folderWith(context, files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "shouldertap-")));
  context.after(() => rmSync(root, { recursive: true }));
  const path = (name) => join(root, name);
  const write = (name, content) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
  };
  Object.entries(files).forEach(([name, content]) => write(name, content));
  return { root, path, write, read: (name) => readFileSync(path(name), "utf8") };
}
