// The pinned coding agents, and the packed package that is installed into them.
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installPackages, root, run } from "../../../scripts/shell.mjs";
import { cacheDir } from "../../../scripts/toolchain.mjs";

/** Outside the checkout, since they come to more than a gigabyte. */
const programsDir = join(cacheDir, "agents");

/** A path among the programs' packages. Their install scripts have not been run. */
export const inPrograms = (...parts) => join(programsDir, "node_modules", ...parts);

export const platform = `${process.platform}-${process.arch}`;

export function installPrograms() {
  mkdirSync(programsDir, { recursive: true });
  for (const name of ["package.json", "package-lock.json"]) {
    cpSync(join(root, "tests", "agents", name), join(programsDir, name));
  }
  // The lock file lacks the binaries of some other systems, and `npm ci` refuses it for that.
  // npm would also warn that the programs need Node 22, which is what runs them here.
  installPackages(programsDir, ["install", "--no-save", "--loglevel=error"]);
}

/** Packs what is built and installs it under `dir`, as npx does. Gives that project's folder. */
export function installPacked(dir) {
  const project = mkdtempSync(join(dir, "npx-"));
  // npm runs `prepare` on packing a checkout, whatever it is told, so a copy is packed.
  const copy = mkdtempSync(join(dir, "package-"));
  const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  writeFileSync(join(copy, "package.json"), JSON.stringify({ ...manifest, scripts: {} }));
  for (const path of manifest.files)
    cpSync(join(root, path), join(copy, path), { recursive: true });
  const quiet = { stdio: ["ignore", "ignore", 2] };
  run("npm", ["pack", "--loglevel=error", "--pack-destination", project], { cwd: copy, ...quiet });
  const [tarball] = readdirSync(project);
  writeFileSync(join(project, "package.json"), "{}");
  const flags = ["--prefer-offline", "--no-audit", "--no-fund", "--loglevel=error"];
  run("npm", ["install", ...flags, `./${tarball}`], { cwd: project, ...quiet });
  return project;
}
