import { test } from "node:test";
import { outputOfPage, serveFiles } from "../support/browser.mjs";
import { assertJobDone, Project } from "../support/project.mjs";

const project = await new Project(import.meta.url).install();

test("webpack bundles a page, with no configuration", async (context) => {
  await project.run("webpack", "--mode", "production", "--entry", "./page.mjs");
  assertJobDone(await outputOfPage(await serveFiles(context, project.dir)));
});

test("webpack bundles CommonJS for Node", async () => {
  const output = ["--target", "node", "--output-filename", "server.cjs"];
  await project.run("webpack", "--mode", "production", "--entry", "./main.cjs", ...output);
  assertJobDone(await project.run("node", "dist/server.cjs"));
});
