// Builds the package into pkg/js, skipping each half whose sources have not changed.
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { installPackages, root, run, runTool, say, whenChanged } from "./shell.mjs";
import { ensureWasmTools, requireRust } from "./toolchain.mjs";

const outDir = join(root, "pkg", "js");
const wasmDir = join(outDir, "wasm");

export function build() {
  requireRust();
  installPackages();
  const script = "scripts/build.mjs";
  whenChanged(
    join(root, "pkg", "wasm.stamp"),
    sources("src", "Cargo.toml", "Cargo.lock", script),
    buildWasm,
  );
  whenChanged(join(root, "pkg", "js.stamp"), sources("js", "tsconfig.json", script), buildJs);
}

function sources(dir, ...files) {
  const entries = readdirSync(join(root, dir), { recursive: true, withFileTypes: true });
  const inDir = entries.filter((it) => it.isFile()).map((it) => join(it.parentPath, it.name));
  return [...inDir.sort(), ...files.map((file) => join(root, file))];
}

function buildWasm() {
  ensureWasmTools();
  say("Building the wasm module");
  rmSync(wasmDir, { recursive: true, force: true });
  const flags = ["--release", "--target", "web", "--mode", "no-install", "--no-pack"];
  run("wasm-pack", ["--quiet", "build", ...flags, "--out-dir", wasmDir]);
  // wasm-pack's ignore file would keep the module out of the tarball.
  rmSync(join(wasmDir, ".gitignore"), { force: true });

  const wasm = join(wasmDir, "shouldertap_bg.wasm");
  runTool("wasm-opt", ["-O2", "--strip-debug", "--strip-producers", wasm, "-o", wasm]);
  const base64 = readFileSync(wasm).toString("base64");
  writeFileSync(join(wasmDir, "bytes.js"), `export default "${base64}";\n`);
  writeFileSync(
    join(wasmDir, "bytes.d.ts"),
    "declare const base64: string;\nexport default base64;\n",
  );
}

function buildJs() {
  say("Compiling the TypeScript");
  for (const name of readdirSync(outDir)) {
    if (name !== "wasm") rmSync(join(outDir, name), { recursive: true });
  }
  // `npm test` checks the types. That needs the frameworks, which a git install should not fetch.
  runTool("tsc", ["--noCheck"]);
  const bin = join(outDir, "cli", "main.js");
  if (existsSync(bin)) chmodSync(bin, 0o755);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) build();
