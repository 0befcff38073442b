import assert from "node:assert/strict";
import { test } from "node:test";
import { outputOfPage, serveFiles } from "../support/browser.mjs";
import { assertJobDone, Project } from "../support/project.mjs";

const project = await new Project(import.meta.url).install();

async function openWith(context, headers) {
  return outputOfPage(await serveFiles(context, project.dir, headers));
}

test("a module script imports the files as they are", async (context) => {
  assertJobDone(await openWith(context, {}));
});

test("a content security policy needs 'wasm-unsafe-eval' and nothing else", async (context) => {
  const policy = (sources) => ({
    "content-security-policy": `default-src 'none'; script-src ${sources}`,
  });
  assertJobDone(await openWith(context, policy("'self' 'wasm-unsafe-eval'")));
  await assert.rejects(openWith(context, policy("'self'")), /Content Security Policy/i);
});
