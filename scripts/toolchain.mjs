// Finds or installs the programs that the build and the tests need. What it installs with cargo
// or micromamba goes into a cache outside the checkout.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { output, root, run, say } from "./shell.mjs";

export const cacheDir = join(
  process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"),
  "shouldertap",
);

export const targetDir = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");

export const TARGET = "wasm32-unknown-unknown";

export function ensureWasmTarget() {
  requireRust();
  if (existsSync(output("rustc", ["--print", "target-libdir", "--target", TARGET]) ?? "")) return;
  if (!output("rustup", ["--version"])) {
    throw new Error(`Rust's ${TARGET} target is missing, and so is rustup, which would add it.`);
  }
  say(`Adding Rust's ${TARGET} target`);
  run("rustup", ["target", "add", TARGET]);
}

/** Leaves wasm-bindgen and its test runner on this process's PATH, in the crate's version. */
export function ensureWasmBindgen() {
  const lock = readFileSync(join(root, "Cargo.lock"), "utf8");
  const [, version] = /name = "wasm-bindgen"\s+version = "(.+)"/.exec(lock);
  const prefix = usePrefix(`wasm-bindgen-${version}`);
  if (output("wasm-bindgen", ["--version"])?.split(" ")[1] === version) return;
  // The default feature is TLS, which only a WebDriver on another machine would need.
  cargoInstall(prefix, "wasm-bindgen-cli", "--version", version, "--no-default-features");
}

export function requireRust() {
  if (!output("cargo", ["--version"])) {
    throw new Error(
      "shouldertap is built from Rust source, and `cargo` is not on PATH. " +
        "Install stable Rust with rustup (https://rustup.rs) and run this again.",
    );
  }
}

const find = (...names) => names.map((name) => output("which", [name])).find(Boolean);

export function ensureChromium() {
  const paths = () => ({
    chromium: find("chromium", "chromium-browser", "google-chrome"),
    chromedriver: find("chromedriver"),
  });
  if (Object.values(paths()).includes(undefined)) {
    aptInstall("chromium", "chromium-driver", "chromium-headless-shell");
  }
  return paths();
}

/** Chromium without its windows, if this machine has that. It takes half the processor time. */
export function ensureHeadlessChromium() {
  const { chromium } = ensureChromium();
  return find("chromium-headless-shell") ?? chromium;
}

export function ensureFirefox() {
  const path = () => find("firefox-esr", "firefox");
  if (!path()) aptInstall("firefox-esr");
  return path();
}

/** The folder that holds a `node` of version 22 or later. */
export function ensureNode22() {
  if (parseInt(process.versions.node) >= 22) return dirname(process.execPath);
  const missing = "This needs Node 22 or later: run it there, or put micromamba on PATH.";
  return dirname(fromConda("node22", "nodejs=22", "node", missing));
}

/** The path of a real PowerShell. */
export function ensurePwsh() {
  if (process.platform === "win32") return output("where", ["pwsh"])?.split(/\r?\n/)[0];
  const missing = "This needs PowerShell: put pwsh or micromamba on PATH.";
  return find("pwsh") ?? fromConda("powershell", "powershell", "pwsh", missing);
}

export function ensureLlamaServer() {
  const missing = "This needs llama.cpp: put llama-server or micromamba on PATH.";
  return (
    find("llama-server") ?? fromConda("llama.cpp", "llama.cpp=*=cpu*", "llama-server", missing)
  );
}

/** The path of `program` in a `folder` of the cache, into which `spec` is installed once. */
function fromConda(folder, spec, program, errorWithoutMicromamba) {
  const prefix = join(cacheDir, folder);
  const path = join(prefix, "bin", program);
  if (!existsSync(path)) {
    if (!output("micromamba", ["--version"])) throw new Error(errorWithoutMicromamba);
    condaInstall(prefix, spec);
  }
  return path;
}

function usePrefix(name) {
  const prefix = join(cacheDir, name);
  process.env.PATH = join(prefix, "bin") + delimiter + process.env.PATH;
  return prefix;
}

/** apt-get changes the whole machine, so it runs only for someone who has said that it may. */
export function aptInstall(...packages) {
  const names = packages.join(" ");
  if (!find("apt-get")) throw new Error(`These tests need ${names} on PATH.`);
  if (process.env.SHOULDERTAP_APT !== "1") {
    throw new Error(
      `These tests need ${names}. Run \`sudo apt-get install ${names}\`, ` +
        "or set SHOULDERTAP_APT=1 to let the tests install what they lack system-wide.",
    );
  }
  say(`Installing ${names} with apt-get`);
  const apt = (...args) =>
    process.getuid() === 0 ? run("apt-get", args) : run("sudo", ["apt-get", ...args]);
  apt("update", "-qq");
  apt("install", "-qq", "-y", "--no-install-recommends", ...packages);
}

export function condaInstall(prefix, spec) {
  say(`Installing ${spec} from conda-forge into ${prefix}`);
  run("micromamba", ["create", "-q", "-y", "-p", prefix, "-c", "conda-forge", spec]);
}

/** Unoptimised, because optimising these tools takes minutes and would save a second a run. */
function cargoInstall(prefix, name, ...args) {
  say(`Compiling ${name} into ${prefix}. This happens once.`);
  run("cargo", ["install", "--quiet", "--debug", "--root", prefix, name, ...args], {
    env: { ...process.env, CARGO_PROFILE_DEV_DEBUG: "false", CARGO_INCREMENTAL: "0" },
  });
}
