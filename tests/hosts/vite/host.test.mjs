import { join } from "node:path";
import { test } from "node:test";
import { outputOfPage, serveFiles } from "../support/browser.mjs";
import { assertJobDone, Project } from "../support/project.mjs";

const project = await new Project(import.meta.url).install();

test("Vite's development server, with no configuration", async (context) => {
  const origin = await project.serve(context, "vite", "--host", "127.0.0.1", "--port", "0");
  assertJobDone(await outputOfPage(origin));
});

test("Vite's build, with no configuration", async (context) => {
  await project.run("vite", "build");
  assertJobDone(await outputOfPage(await serveFiles(context, join(project.dir, "dist"))));
});
