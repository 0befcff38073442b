import { test } from "node:test";
import { assertJobDone, Project } from "../support/project.mjs";

const project = await new Project(import.meta.url).install();

test("Jest requires the package with no transform or flag", async () => {
  await project.run("jest", "--no-cache", "--no-watchman", "job.spec.js");
  assertJobDone(project.read("result.json"));
});
