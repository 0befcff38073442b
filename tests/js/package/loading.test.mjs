import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import { countingInstances } from "../../hosts/support/programs/job.mjs";

const require = createRequire(import.meta.url);

test("importing starts no wasm, and the first tap starts it for import and require alike", async () => {
  const importing = await countingInstances(async () => ({
    imported: await import("shouldertap"),
    required: require("shouldertap"),
  }));
  assert.equal(importing.instances, 0);

  const { imported, required } = importing;
  const using = await countingInstances(() => {
    imported.createTap().dispose();
    required.createTap().dispose();
  });
  assert.equal(using.instances, 1);
  assert.equal(required.onPreLlmRequest, imported.onPreLlmRequest, "one default tap");
});
