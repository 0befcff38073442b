// Every check that needs no more than a checkout, except the slow ones of `npm run test:hosts`.
import { join } from "node:path";
import { build } from "./build.mjs";
import { filesIn } from "./files.mjs";
import { failPlainly, root, run, runTool, say } from "./shell.mjs";
import { ensureChromium, ensureWasmTools } from "./toolchain.mjs";

const WASM = ["--target", "wasm32-unknown-unknown"];
const STRICT = ["--", "-D", "warnings"];
const node = (...args) => run(process.execPath, args);

failPlainly();
build();
ensureWasmTools();
const { chromedriver } = ensureChromium();

say("Lints");
for (const crate of ["Cargo.toml", "fuzz/Cargo.toml"]) {
  run("cargo", ["fmt", "--manifest-path", crate, "--check"]);
  run("cargo", ["clippy", "--quiet", "--manifest-path", crate, "--all-targets", ...STRICT]);
}
run("cargo", ["clippy", "--quiet", "--all-targets", ...WASM, ...STRICT]);
runTool("eslint", ["."]);
runTool("prettier", ["--check", "--log-level", "warn", "."]);

say("The core, natively");
run("cargo", ["test", "--quiet"]);

say("The boundary, in Node and in Chromium");
const wasmTest = (flags, env) =>
  run("wasm-pack", ["test", "--mode", "no-install", ...flags, "--test", "boundary"], {
    env: { ...process.env, ...env },
  });
wasmTest(["--node"]);
wasmTest(["--headless", "--chrome", "--chromedriver", chromedriver], {
  WASM_BINDGEN_USE_BROWSER: "1",
  WASM_BINDGEN_TEST_WEBDRIVER_JSON: join(root, "tests", "webdriver.json"),
});

say("The built package");
const suites = filesIn(join(root, "tests", "js")).filter((file) => file.endsWith(".test.mjs"));
node("--test", ...suites.map((file) => join("tests", "js", file)));

say("The real frameworks");
node("tests/frameworks/run.mjs");

say("Types");
runTool("tsc", ["--noEmit"]);
runTool("tsc", ["--project", "src/wasm"]);

say("The chat page, in Chromium");
node("tests/www/run.mjs");

say("All checks passed");
