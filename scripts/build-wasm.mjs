// node scripts/build-wasm.mjs FOLDER PROFILE: compiles the Rust core with a profile of Cargo.toml,
// and writes it once more as text for js/load.ts. It is a program of its own so that it can do two
// things at once while `build()` stays synchronous.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { failPlainly, run, runInBackground, say, tool } from "./shell.mjs";
import { ensureWasmBindgen, ensureWasmTarget, TARGET, targetDir } from "./toolchain.mjs";

failPlainly();
const [wasmDir, profile] = process.argv.slice(2);

ensureWasmTarget();
say(`Building the wasm module (${profile})`);
// Link-time optimisation uses one core, which leaves the other to the tool's first install.
const cargoBuild = ["build", "--quiet", "--lib", "--profile", profile, "--target", TARGET];
// The module holds the paths of its crates, which should not name the builder's home folder.
const crates = join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "registry", "src");
const remap = `target.${TARGET}.rustflags=${JSON.stringify([`--remap-path-prefix=${crates}=`])}`;
const compiling = runInBackground("cargo", [...cargoBuild, "--config", remap]);
ensureWasmBindgen();
await compiling;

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
  run(tool("wasm-opt"), ["-O2", "--strip-debug", "--strip-producers", wasm, "-o", wasm]);
}
const base64 = readFileSync(wasm).toString("base64");
writeFileSync(join(wasmDir, "bytes.js"), `export default "${base64}";\n`);
writeFileSync(
  join(wasmDir, "bytes.d.ts"),
  "declare const base64: string;\nexport default base64;\n",
);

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
