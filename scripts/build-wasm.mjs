// Compiles the Rust core, and writes it once more as text for js/load.ts.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run, runTool, say } from "./shell.mjs";
import { ensureWasmTools, TARGET, targetDir } from "./toolchain.mjs";

/** `profile` is one of Cargo.toml's: "release" or "quick". */
export function buildWasm(wasmDir, profile) {
  ensureWasmTools();
  say(`Building the wasm module (${profile})`);
  run("cargo", ["build", "--quiet", "--lib", "--profile", profile, "--target", TARGET]);
  rmSync(wasmDir, { recursive: true, force: true });
  const compiled = join(targetDir, TARGET, profile, "shouldertap.wasm");
  const flags = ["--target", "web", "--omit-default-module-path"];
  run("wasm-bindgen", [...flags, "--out-dir", wasmDir, compiled]);
  // The manifest that it may write would hide ours.
  rmSync(join(wasmDir, "package.json"), { force: true });
  const glue = join(wasmDir, "shouldertap.js");
  writeFileSync(glue, withoutRepeatedSnippets(readFileSync(glue, "utf8")));

  const wasm = join(wasmDir, "shouldertap_bg.wasm");
  if (profile === "release") {
    runTool("wasm-opt", ["-Oz", "--strip-debug", "--strip-producers", wasm, "-o", wasm]);
  }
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
