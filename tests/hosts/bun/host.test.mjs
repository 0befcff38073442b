import { test } from "node:test";
import { assertJobDone, Project } from "../support/project.mjs";

const project = await new Project(import.meta.url).install();

for (const program of ["main.mjs", "main.cjs", "mixed.mjs"]) {
  test(`Bun runs ${program}`, async () => {
    assertJobDone(await project.run("bun", "--no-install", program));
  });
}
