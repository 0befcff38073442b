// A coding agent waits for the hook at every step, and Node takes longer to find its dozen
// modules than to run them.
import { createRequire } from "node:module";
import { join } from "node:path";

export function bundleHook(modules) {
  const file = join(modules, "cli", "hook.js");
  createRequire(import.meta.url)("esbuild").buildSync({
    entryPoints: [file],
    outfile: file,
    allowOverwrite: true,
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
    // They are seldom needed, and find other files from their own place.
    external: ["hooks/core.js", "hints/turn.js"].map((name) => join(modules, "runtime", name)),
  });
}
