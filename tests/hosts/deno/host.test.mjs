import { test } from "node:test";
import { assertJobDone, Project } from "../support/project.mjs";

const project = await new Project(import.meta.url).install();

test("Deno runs main.mjs with no permission", async () => {
  assertJobDone(await project.run("deno", "run", "--cached-only", "main.mjs"));
});

for (const program of ["main.cjs", "mixed.mjs"]) {
  test(`Deno runs ${program}`, async () => {
    assertJobDone(await project.run("deno", "run", "--cached-only", "--allow-read=.", program));
  });
}
