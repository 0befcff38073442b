// Builds the package into pkg, skipping each step whose sources have not changed.
// `--quick` makes a large, slow wasm module in seconds, for development. SHOULDERTAP_QUICK=1 asks
// the same of the commands that build first, such as `npm run test:www`.
import { chmodSync, existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { buildCommonJs, buildWorkerd } from "./build-variants.mjs";
import { bundleHook } from "./bundle-hook.mjs";
import { bundleSecretRules } from "./bundle-secret-rules.mjs";
import { filesIn } from "./files.mjs";
import { failPlainly, installPackages, root, run, say, tool, whenChanged } from "./shell.mjs";
import { requireRust } from "./toolchain.mjs";

const pkg = join(root, "pkg");
const modules = join(pkg, "js");

export function build({ install = true, quick = process.env.SHOULDERTAP_QUICK === "1" } = {}) {
  const profile = quick ? "quick" : "release";
  requireRust();
  if (install) installPackages();
  step(
    "wasm",
    ["Cargo.toml", "Cargo.lock", "scripts/build-wasm.mjs"],
    "src",
    () => run(process.execPath, ["scripts/build-wasm.mjs", join(modules, "wasm"), profile]),
    profile,
  );
  step(
    "js",
    ["tsconfig.json", "package-lock.json", "scripts/build.mjs", "scripts/bundle-secret-rules.mjs"],
    "js",
    compileTypeScript,
  );
  step("variants", ["scripts/build-variants.mjs"], "pkg/js", () => {
    buildCommonJs(modules, join(pkg, "cjs"));
    buildWorkerd(modules, join(pkg, "workerd"));
  });
}

function step(name, files, dir, work, setting) {
  const sources = [...files, ...filesIn(join(root, dir)).map((file) => join(dir, file))];
  const stamp = join(pkg, `${name}.stamp`);
  const paths = sources.map((source) => join(root, source));
  whenChanged(stamp, paths, work, setting);
}

function compileTypeScript() {
  say("Compiling the TypeScript");
  for (const name of readdirSync(modules)) {
    if (name !== "wasm") rmSync(join(modules, name), { recursive: true });
  }
  // `npm test` checks the types. That needs the frameworks, which a git install should not fetch.
  run(tool("tsc"), ["--noCheck"]);
  bundleSecretRules(modules);
  bundleHook(modules);
  const bin = join(modules, "cli", "main.js");
  if (existsSync(bin)) chmodSync(bin, 0o755);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  failPlainly();
  build(parseArgs({ options: { quick: { type: "boolean" } } }).values);
}
