// npm run bench [-- [NAME...] [--data FOLDER]]. Each benchmark runs in a process of its own.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { build } from "./build.mjs";
import { failPlainly, root, run, say } from "./shell.mjs";
import { ensureWasmBindgen, ensureWasmTarget, TARGET, targetDir } from "./toolchain.mjs";

failPlainly();
const { values, positionals } = parseArgs({
  options: { data: { type: "string" } },
  allowPositionals: true,
});
const node = (script, ...args) => run(process.execPath, [join("bench", script), ...args]);

function buildRoundTrip() {
  ensureWasmTarget();
  ensureWasmBindgen();
  run("cargo", ["build", "--quiet", "--release", "--example", "round_trip", "--target", TARGET]);
  const wasm = join(targetDir, TARGET, "release", "examples", "round_trip.wasm");
  run("wasm-bindgen", [
    "--target",
    "experimental-nodejs-module",
    "--out-dir",
    join(root, "target", "round-trip"),
    wasm,
  ]);
}

const BENCHMARKS = {
  request: () => {
    buildRoundTrip();
    node("request.mjs");
  },
  transcripts: () =>
    values.data ? node("transcripts.mjs", values.data) : say("Skipped: it needs --data FOLDER"),
  start: () => node("start.mjs"),
  memory: () => node("wasm-memory.mjs"),
  hint: () => node("memory-hint.mjs"),
  adapters: () => node("adapters.mjs"),
  hook: () => node("hook.mjs"),
  replay: () => node("replay-memory.mjs"),
  learn: () =>
    values.data ? node("learn.mjs", values.data) : say("Skipped: it needs --data FOLDER"),
  audit: () =>
    values.data ? node("audit.mjs", values.data) : say("Skipped: it needs --data FOLDER"),
};

const unknown = positionals.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown)
  throw new Error(
    `No benchmark is named ${unknown}. There are: ${Object.keys(BENCHMARKS).join(", ")}`,
  );
build({ quick: false });
for (const name of positionals.length ? positionals : Object.keys(BENCHMARKS)) {
  say(`Benchmark: ${name}`);
  BENCHMARKS[name]();
}
