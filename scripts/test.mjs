// npm test [-- SUITE...]: every check that needs no more than a checkout, except those of
// `npm run test:hosts`.
import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setDir } from "../tests/frameworks/sets.mjs";
import { filesIn } from "./files.mjs";
import { failPlainly, installPackages, root, runInBackground, say, tool } from "./shell.mjs";
import { runSideBySide } from "./suites.mjs";
import {
  ensureChromium,
  ensureFirefox,
  ensureWasmBindgen,
  ensureWasmPack,
  TARGET,
  targetDir,
} from "./toolchain.mjs";

const node = process.execPath;

// The longest come first, so that no core is left alone with one at the end.
const SUITES = {
  async www(run) {
    await run(node, ["tests/www/run.mjs"]);
  },

  async frameworks(run) {
    await run(node, ["tests/frameworks/run.mjs"]);
  },

  async rust(run) {
    await run("cargo", ["test", "--quiet"]);

    // wasm-pack looks for a newer version of itself, and would warn when it cannot.
    const test = ["--log-level", "error", "test", "--mode", "no-install"];
    const wasmTest = (flags, env) =>
      run("wasm-pack", [...test, ...flags, "--test", "boundary"], env);
    await wasmTest(["--node"]);
    await wasmTest(["--headless", "--chrome", "--chromedriver", ensureChromium().chromedriver], {
      WASM_BINDGEN_USE_BROWSER: "1",
      WASM_BINDGEN_TEST_WEBDRIVER_JSON: join(root, "tests", "webdriver.json"),
    });
  },

  async package(run) {
    const tests = filesIn(join(root, "tests", "js")).filter((file) => file.endsWith(".test.mjs"));
    // Node 20 calls the tests' mock timers experimental. Newer releases do not.
    const flags = ["--test", "--test-reporter=spec", "--disable-warning=ExperimentalWarning"];
    // Node would leave a core free, and so run one file at a time on two.
    flags.push(`--test-concurrency=${availableParallelism()}`);
    // The package looks for agents and their memory in the home folder, and on PATH.
    const HOME = mkdtempSync(join(tmpdir(), "shouldertap-home-"));
    symlinkSync(node, join(HOME, "node"));
    const env = { HOME, PATH: [HOME, "/usr/bin", "/bin"].join(delimiter) };
    const files = tests.map((file) => join("tests", "js", file));
    await run(node, [...flags, ...files], env).finally(() => rmSync(HOME, { recursive: true }));
  },

  async firefox(run) {
    await run(node, ["tests/firefox/run.mjs"]);
  },

  async redis(run) {
    await run(node, ["tests/redis/run.mjs"]);
  },

  async clippy(run) {
    const clippy = (flags, env) =>
      run("cargo", ["clippy", "--quiet", "--all-targets", ...flags, "--", "-D", "warnings"], env);
    await clippy([]);
    await clippy(["--target", TARGET]);
    await clippy(["--manifest-path", "fuzz/Cargo.toml", "--target-dir", targetDir], {
      // As in Cargo.toml, so that the dependencies checked above serve here too.
      CARGO_PROFILE_DEV_DEBUG: "false",
      // Clippy links nothing, so naming any libFuzzer saves compiling the real one from C++.
      CUSTOM_LIBFUZZER_PATH: join(targetDir, "libunused.a"),
    });
  },

  async types(run) {
    await run(tool("tsc"), ["--noEmit"]);
    await run(tool("tsc"), ["--project", "src/wasm"]);
  },

  async lints(run) {
    await run("cargo", ["fmt", "--check"]);
    await run("cargo", ["fmt", "--check", "--manifest-path", "fuzz/Cargo.toml"]);
    await run(node, ["scripts/import-circles.mjs"]);
    await run(tool("eslint"), ["."]);
    await run(tool("prettier"), ["--check", "--log-level", "warn", "."]);
  },
};

failPlainly();
const known = Object.keys(SUITES);
const asked = process.argv.length > 2 ? process.argv.slice(2) : known;
const unknown = asked.find((name) => !known.includes(name));
if (unknown) throw new Error(`No suite is named ${unknown}. There are: ${known.join(", ")}`);
const anyAsked = (...names) => names.some((name) => asked.includes(name));

// The downloads run while the build compiles. Afterwards the suites only read what they share.
const building = runInBackground(node, ["scripts/build.mjs"]);
if (anyAsked("frameworks", "types")) installPackages(setDir);
if (anyAsked("rust", "www")) ensureChromium();
if (anyAsked("firefox")) ensureFirefox();
if (anyAsked("rust")) ensureWasmPack();
await building;
if (anyAsked("rust")) ensureWasmBindgen();

await runSideBySide(Object.fromEntries(asked.map((name) => [name, SUITES[name]])));
say("All checks passed");
