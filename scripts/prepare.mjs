// npm runs this after `npm install` in a checkout, before packing, and for an install from git.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { build } from "./build.mjs";
import { root } from "./shell.mjs";

try {
  // Installing again would empty node_modules under the npm that has just filled it.
  build({ install: !existsSync(join(root, "node_modules", "esbuild")), quick: false });
} catch (error) {
  // The reader is installing a package: a stack trace would only bury the cause.
  console.error(error.message);
  process.exitCode = 1;
}
