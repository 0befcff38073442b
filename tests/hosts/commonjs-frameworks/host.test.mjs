import assert from "node:assert/strict";
import { test } from "node:test";
import { assertReminder, Project } from "../support/project.mjs";

const project = await new Project(import.meta.url).install();

test("the AI SDK and LangChain adapters type-check and run under CommonJS", async () => {
  const flags = ["--strict", "--allowJs", "--skipLibCheck", "--module", "nodenext"];
  await project.run("tsc", ...flags, "--types", "node", "--outDir", "out", "main.cts");
  const { aiSdk, langChain, instances } = JSON.parse(await project.run("node", "out/main.cjs"));
  assertReminder(aiSdk);
  assertReminder(langChain);
  assert.equal(instances, 1);
});
