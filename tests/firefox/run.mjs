// Drives the main paths of the page in the stock Firefox. `npm run test:all -- firefox` runs this.

import { join } from "node:path";
import { build } from "../../scripts/build.mjs";
import { installPackages, root, run } from "../../scripts/shell.mjs";
import { ensureFirefox } from "../../scripts/toolchain.mjs";

const here = join(root, "tests/firefox");

build();
installPackages(here);
run(process.execPath, ["--test", "--test-reporter=spec", "paths.test.mjs"], {
  cwd: here,
  env: { ...process.env, FIREFOX: ensureFirefox() },
});
