// npm run test:www: type-checks the chat page, builds it, and drives it in Chromium.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { build } from "../../scripts/build.mjs";
import { installPackages, root, run, say } from "../../scripts/shell.mjs";
import { ensureHeadlessChromium } from "../../scripts/toolchain.mjs";

const here = join(root, "tests/www");

build();
installPackages(here);
const chromium = ensureHeadlessChromium();

say("Type-checking and building the chat page");
run(process.execPath, [join(root, "node_modules/typescript/bin/tsc"), "-p", join(root, "www")]);
const { writeSite } = await import("../../www/bundle.mjs");
await writeSite();

const tests = readdirSync(here).filter((name) => name.endsWith(".test.mjs"));
run(process.execPath, ["--test", "--test-reporter=spec", "--test-concurrency=1", ...tests], {
  cwd: here,
  env: { ...process.env, CHROMIUM: chromium },
});
