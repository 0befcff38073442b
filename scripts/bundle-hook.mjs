// A coding agent waits for the hook at every step, and Node takes longer to find its dozen
// modules than to run them.
import { createRequire } from "node:module";
import { join } from "node:path";

export function bundleHook(modules) {
  // They are not always needed, or find other files from their own place.
  const apart = ["hooks/core.js", "hints/turn.js", "checks.js"].map((name) =>
    join(modules, "runtime", name),
  );
  for (const file of [join(modules, "cli", "hook.js"), join(modules, "runtime", "checks.js")]) {
    createRequire(import.meta.url)("esbuild").buildSync({
      entryPoints: [file],
      outfile: file,
      allowOverwrite: true,
      bundle: true,
      format: "esm",
      platform: "node",
      packages: "external",
      external: apart.filter((other) => other !== file),
    });
  }
}
