// Compiles the Rust core, and writes it once more as text for js/load.ts.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run, runTool, say } from "./shell.mjs";
import { ensureWasmTools } from "./toolchain.mjs";

export function buildWasm(wasmDir) {
  ensureWasmTools();
  say("Building the wasm module");
  rmSync(wasmDir, { recursive: true, force: true });
  const flags = ["--release", "--target", "web", "--mode", "no-install", "--no-pack"];
  run("wasm-pack", ["--quiet", "build", ...flags, "--out-dir", wasmDir]);
  // The ignore file would keep the module out of the tarball, and the manifest would hide ours.
  for (const name of [".gitignore", "package.json"]) rmSync(join(wasmDir, name), { force: true });
  const glue = join(wasmDir, "shouldertap.js");
  writeFileSync(glue, withoutRepeatedSnippets(readFileSync(glue, "utf8")));

  const wasm = join(wasmDir, "shouldertap_bg.wasm");
  runTool("wasm-opt", ["-Oz", "--strip-debug", "--strip-producers", wasm, "-o", wasm]);
  const base64 = readFileSync(wasm).toString("base64");
  writeFileSync(join(wasmDir, "bytes.js"), `export default "${base64}";\n`);
  writeFileSync(
    join(wasmDir, "bytes.d.ts"),
    "declare const base64: string;\nexport default base64;\n",
  );
}

/** wasm-bindgen lists a snippet once for each function of it, and bundlers warn of every repeat. */
function withoutRepeatedSnippets(glue) {
  const seen = new Set();
  return glue.replace(
    /^(import \* as import\d+ from ".*";?| +"\.\/snippets\/.*": import\d+,)\n/gm,
    (line) => {
      const key = line.replace(/\bimport\d+/, "");
      if (seen.has(key)) return "";
      seen.add(key);
      return line;
    },
  );
}
