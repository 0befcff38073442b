import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../../scripts/shell.mjs";
import { Project, tarball } from "../support/project.mjs";

const project = new Project(import.meta.url);
const tool = (name) => join(root, "tests", "hosts", "node_modules", ".bin", name);

test("publint has no error or warning", async () => {
  await project.run(tool("publint"), "run", "--strict", tarball);
});

test("arethetypeswrong finds no problem in any resolution mode", async () => {
  await project.run(tool("attw"), "--no-definitely-typed", tarball);
});
