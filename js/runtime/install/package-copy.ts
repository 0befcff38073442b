// The agents run a copy of the package, since npx's cache and a project's folder come and go.
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { chmodSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { writeText } from "../../node/files.js";
import { withLock } from "../../node/lock.js";
import { installedPackage } from "../places.js";
import { readIfThere } from "../state-files.js";

const ROOT = fileURLToPath(new URL("../../../..", import.meta.url));
const PARTS = ["package.json", join("pkg", "js"), ".claude-plugin", "launcher"];
const LAUNCHER = process.platform === "win32" ? "run.cmd" : "run.sh";
const STAMP = ".digest";

/** Builds from git share a version number, so the files are compared. */
function digest(): string {
  const hash = createHash("sha256").update(readFileSync(join(ROOT, "package.json")));
  hash.update(readFileSync(join(ROOT, "launcher", LAUNCHER)));
  const modules = join(ROOT, "pkg", "js");
  for (const name of readdirSync(modules, { recursive: true, encoding: "utf8" }).sort()) {
    if (/\.(js|wasm)$/.test(name)) hash.update(name).update(readFileSync(join(modules, name)));
  }
  return hash.digest("hex");
}

export const hasCopy = () => existsSync(join(installedPackage(), "pkg", "js", "cli", "main.js"));

export const isCopyCurrent = () =>
  hasCopy() &&
  existsSync(join(installedPackage(), "launcher", LAUNCHER)) &&
  readIfThere(join(installedPackage(), STAMP)) === digest();

/** The launcher tries this Node first, as an agent's PATH may have none, or a project's old one. */
export const recordNode = () =>
  writeText(join(installedPackage(), "launcher", "node-path"), `${process.execPath}\n`);

/** The new copy is whole before it takes the old one's place, as hooks may be running. */
export function copyPackage(): void {
  const target = installedPackage();
  mkdirSync(dirname(target), { recursive: true });
  const work = mkdtempSync(`${target}-`);
  try {
    const copy = join(work, "new");
    for (const part of PARTS) cpSync(join(ROOT, part), join(copy, part), { recursive: true });
    // PowerShell starts run.cmd on every system.
    const forPowerShell = join(copy, "launcher", "run.cmd");
    cpSync(join(ROOT, "launcher", LAUNCHER), forPowerShell);
    chmodSync(forPowerShell, 0o755);
    copyDependencies(ROOT, copy, new Map());
    writeFileSync(join(copy, STAMP), digest());
    withLock(target, () => {
      if (existsSync(target)) renameSync(target, join(work, "old"));
      renameSync(copy, target);
    });
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

export const removeCopy = () => rmSync(installedPackage(), { recursive: true, force: true });

/**
 * Copies what the package at `from` needs, wherever the package manager put it. `visible` has the
 * packages that a folder above already holds; another version of one is nested.
 */
function copyDependencies(from: string, to: string, visible: Map<string, string>): void {
  const manifest = join(from, "package.json");
  const { dependencies = {} } = JSON.parse(readFileSync(manifest, "utf8"));
  const needed = Object.keys(dependencies)
    .map((name) => [name, locate(name, manifest)] as const)
    .filter(([name, source]) => visible.get(name) !== source);
  for (const [name, source] of needed) {
    const copy = join(to, "node_modules", name);
    const filter = (path: string) => !relative(source, path).split(sep).includes("node_modules");
    cpSync(source, copy, { recursive: true, dereference: true, filter });
    copyDependencies(source, copy, new Map([...visible, ...needed]));
  }
}

/** A dependency's folder. `require.resolve` fails where its `exports` hide its manifest. */
function locate(name: string, manifest: string): string {
  const folders = createRequire(manifest).resolve.paths(`${name}/package.json`) ?? [];
  const found = folders.find((folder) => existsSync(join(folder, name, "package.json")));
  if (!found) throw new Error(`the package ${name}, which ${manifest} needs, is not installed`);
  return realpathSync(join(found, name));
}
