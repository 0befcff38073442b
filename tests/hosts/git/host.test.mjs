import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { root } from "../../../scripts/shell.mjs";
import { TARGET, targetDir } from "../../../scripts/toolchain.mjs";
import { assertDemoRan, assertJobDone, Project } from "../support/project.mjs";

/** A repository of the checkout as it is now, so that uncommitted changes are tested too. */
async function commitCheckout() {
  const repository = new Project(import.meta.url);
  const git = (...args) => repository.run("git", `--work-tree=${root}`, ...args);
  await repository.run("git", "init");
  await git("add", "--all");
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
  await git(...author, "commit", "--no-gpg-sign", "--message", "The checkout");
  return `git+${pathToFileURL(repository.dir)}`;
}

/** The clone then compiles only this crate. A copy, so that its output never passes for ours. */
function lendCompiledDependencies(project) {
  project.env.CARGO_TARGET_DIR = join(project.dir, "target");
  for (const dir of ["release", join(TARGET, "release")]) {
    if (!existsSync(join(targetDir, dir))) continue;
    const options = { recursive: true, preserveTimestamps: true };
    cpSync(join(targetDir, dir), join(project.env.CARGO_TARGET_DIR, dir), options);
  }
}

const spec = await commitCheckout();

test("an install from git builds the package", async () => {
  const project = new Project(import.meta.url);
  lendCompiledDependencies(project);
  await project.install(spec);
  assertJobDone(await project.run("node", "main.mjs"));
  assertJobDone(await project.run("node", "mixed.mjs"));
  assert.match(await project.run("shouldertap", "--help"), /replay/);
  assertDemoRan(await project.run("shouldertap", "demo"));
});

test("without Rust, an install from git says what is missing", async () => {
  const project = new Project(import.meta.url);
  const hasNoRust = (dir) => !existsSync(join(dir, "cargo"));
  project.env.PATH = project.env.PATH.split(delimiter).filter(hasNoRust).join(delimiter);
  await assert.rejects(project.install(spec), ({ message }) => {
    assert.match(message, /`cargo` is not on PATH\. Install stable Rust with rustup/);
    assert.doesNotMatch(message, /^npm error\s+at /m, "no stack trace buries it");
    return true;
  });
});
