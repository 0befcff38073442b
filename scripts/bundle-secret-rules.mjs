// Puts secretlint's rules inside the one module that imports them, so that the package still loads
// in a page with no bundler, in a worker and through `require`.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const require = createRequire(import.meta.url);
const RULES = "@secretlint/secretlint-rule-preset-recommend";

export function bundleSecretRules(modules) {
  const file = join(modules, "secret-rules.js");
  const licence = join(dirname(require.resolve(`${RULES}/package.json`)), "LICENSE");
  const nothing = join(import.meta.dirname, "no-module.cjs");
  require("esbuild").buildSync({
    entryPoints: [file],
    outfile: file,
    allowOverwrite: true,
    bundle: true,
    format: "esm",
    target: "es2022",
    minify: true,
    // Only a rule that we leave out uses them.
    alias: { "node:fs": nothing, "node:path": nothing },
    banner: { js: `/*! Includes ${RULES}.\n\n${readFileSync(licence, "utf8")}*/` },
  });
}
