// Builds the package into pkg, skipping each step whose sources have not changed.
import { chmodSync, existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildCommonJs, buildWorkerd } from "./build-variants.mjs";
import { buildWasm } from "./build-wasm.mjs";
import { filesIn } from "./files.mjs";
import { installPackages, root, runTool, say, whenChanged } from "./shell.mjs";
import { requireRust } from "./toolchain.mjs";

const pkg = join(root, "pkg");
const modules = join(pkg, "js");

export function build({ install = true } = {}) {
  requireRust();
  if (install) installPackages();
  step(
    "wasm",
    ["Cargo.toml", "Cargo.lock", ".cargo/config.toml", "scripts/build-wasm.mjs"],
    "src",
    () => buildWasm(join(modules, "wasm")),
  );
  step("js", ["tsconfig.json", "scripts/build.mjs"], "js", compileTypeScript);
  step("variants", ["scripts/build-variants.mjs"], "pkg/js", () => {
    buildCommonJs(modules, join(pkg, "cjs"));
    buildWorkerd(modules, join(pkg, "workerd"));
  });
}

function step(name, files, dir, work) {
  const sources = [...files, ...filesIn(join(root, dir)).map((file) => join(dir, file))];
  const stamp = join(pkg, `${name}.stamp`);
  const paths = sources.map((source) => join(root, source));
  whenChanged(stamp, paths, work);
}

function compileTypeScript() {
  say("Compiling the TypeScript");
  for (const name of readdirSync(modules)) {
    if (name !== "wasm") rmSync(join(modules, name), { recursive: true });
  }
  // `npm test` checks the types. That needs the frameworks, which a git install should not fetch.
  runTool("tsc", ["--noCheck"]);
  const bin = join(modules, "cli", "main.js");
  if (existsSync(bin)) chmodSync(bin, 0o755);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) build();
