// What the project's commands share: running programs, and skipping work that is done.
import { spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** Progress goes to stderr, which leaves stdout to results. */
export function say(text) {
  console.error(`» ${text}`);
}

/** For a command's entry: a failure says its cause, which a stack of these scripts would bury. */
export function failPlainly() {
  process.on("uncaughtException", (error) => {
    say(error.message);
    process.exit(1);
  });
}

export function run(command, args = [], options = {}) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: "inherit", ...options });
  if (status !== 0) {
    throw new Error(`${command} ${args.join(" ")} failed: ${error?.message ?? `exit ${status}`}`);
  }
}

/** Like `run`, but the caller goes on. The program is ended if this process exits first. */
export async function runInBackground(command, args = [], options = {}) {
  const child = spawn(command, args, { cwd: root, stdio: "inherit", ...options });
  const stop = () => child.kill();
  process.once("exit", stop);
  const [status] = await once(child, "close").finally(() => process.off("exit", stop));
  if (status !== 0) throw new Error(`${command} ${args.join(" ")} failed: exit ${status}`);
}

/** What a program prints, or undefined if it is missing or fails. */
export function output(command, args = []) {
  const { status, stdout } = spawnSync(command, args, { cwd: root, encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}

/** Runs `work` unless `stamp` says that it was last run on the same `files` and `setting`. */
export function whenChanged(stamp, files, work, setting = "") {
  const hash = createHash("sha256").update(setting);
  for (const file of files) hash.update(relative(root, file)).update(readFileSync(file));
  const digest = hash.digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;
  // Otherwise failed work whose cause is then undone would pass for the last good run.
  rmSync(stamp, { force: true });
  work();
  mkdirSync(dirname(stamp), { recursive: true });
  writeFileSync(stamp, digest);
}

export function installPackages(dir = root, command = ["ci"]) {
  whenChanged(join(dir, "node_modules", ".installed"), [join(dir, "package-lock.json")], () => {
    say(`Installing the npm packages of ./${relative(root, dir)}`);
    const args = [...command, "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"];
    run("npm", args, { cwd: dir, stdio: ["ignore", 2, 2] });
  });
}

/** The path of a program from the root's development packages. */
export function tool(name) {
  return join(root, "node_modules", ".bin", name);
}
