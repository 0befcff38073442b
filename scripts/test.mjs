// npm test: the suites that need only Node and Rust.
// npm run test:all: those, and the ones that need other programs. `--only-added` leaves out the former.
// Either takes the names of the suites to run.
import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { parseArgs } from "node:util";
import { setDir } from "../tests/frameworks/sets.mjs";
import { filesIn } from "./files.mjs";
import { failPlainly, installPackages, root, runInBackground, say, tool } from "./shell.mjs";
import { runSideBySide } from "./suites.mjs";
import {
  ensureChromium,
  ensureFirefox,
  ensureNode22,
  ensureWasmBindgen,
  TARGET,
  targetDir,
} from "./toolchain.mjs";

const node = process.execPath;
const script = (path) => (run) => run(node, [path]);

/** Without `--quiet`, which cargo passes on and the runner refuses. */
const testBoundary = (run, env) =>
  run("cargo", ["test", "--target", TARGET, "--test", "boundary"], {
    CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER: "wasm-bindgen-test-runner",
    ...env,
  });

// Each group ends with its short suites, so that no core is left alone with a long one.
const NODE_AND_RUST = {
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

  frameworks: script("tests/frameworks/run.mjs"),

  async rust(run) {
    await run("cargo", ["test", "--quiet"]);
    await testBoundary(run);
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

  async lints(run) {
    await run("cargo", ["fmt", "--check"]);
    await run("cargo", ["fmt", "--check", "--manifest-path", "fuzz/Cargo.toml"]);
    await run(node, ["scripts/import-circles.mjs"]);
    await run(tool("eslint"), ["."]);
    await run(tool("prettier"), ["--check", "--log-level", "warn", "."]);
  },

  async types(run) {
    await run(tool("tsc"), ["--noEmit"]);
    await run(tool("tsc"), ["--project", "src/wasm"]);
  },
};

const ADDED = {
  agents: script("tests/agents/run.mjs"),

  async chromium(run) {
    await testBoundary(run, {
      CHROMEDRIVER: ensureChromium().chromedriver,
      WASM_BINDGEN_USE_BROWSER: "1",
      WASM_BINDGEN_TEST_WEBDRIVER_JSON: join(root, "tests", "webdriver.json"),
    });
    await run(node, ["tests/www/run.mjs"]);
  },

  runtimes: script("tests/hosts/run.mjs"),

  /** The newest frameworks need Node 22, so what depends on them or on Node runs again there. */
  async node22(run) {
    if (parseInt(process.versions.node) >= 22) return;
    const bin = ensureNode22();
    await run(join(bin, "node"), ["scripts/test.mjs", "package", "frameworks", "types"], {
      PATH: bin + delimiter + process.env.PATH,
    });
  },

  firefox: script("tests/firefox/run.mjs"),
  redis: script("tests/redis/run.mjs"),
};

failPlainly();
const { values, positionals } = parseArgs({
  options: { all: { type: "boolean" }, "only-added": { type: "boolean" } },
  allowPositionals: true,
});
const suites = { ...ADDED, ...NODE_AND_RUST };
const known = Object.keys(suites);
const unknown = positionals.find((name) => !known.includes(name));
if (unknown) throw new Error(`No suite is named ${unknown}. There are: ${known.join(", ")}`);
const group = values["only-added"] ? ADDED : values.all ? suites : NODE_AND_RUST;
const asked = positionals.length > 0 ? positionals : Object.keys(group);
const anyAsked = (...names) => names.some((name) => asked.includes(name));

// What several suites share is installed before they start, so that no two install it at once.
if (anyAsked("chromium", "runtimes")) ensureChromium();
if (anyAsked("firefox")) ensureFirefox();
const building = runInBackground(node, ["scripts/build.mjs"]);
if (anyAsked("frameworks", "types")) installPackages(setDir);
if (anyAsked("agents", "node22", "runtimes")) ensureNode22();
await building;
if (anyAsked("rust", "chromium")) ensureWasmBindgen();

await runSideBySide(Object.fromEntries(asked.map((name) => [name, suites[name]])));
say(`Passed: ${asked.join(", ")}`);
if (group === NODE_AND_RUST && positionals.length === 0) {
  say(
    "Left out: the pages in Chromium and Firefox, Redis, Node 22, other runtimes and bundlers, " +
      "and the real coding agents. `npm run test:all` runs those too.",
  );
}
