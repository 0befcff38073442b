import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ensureNode22 } from "../../../scripts/toolchain.mjs";
import { assertJobDone, Project } from "../support/project.mjs";

const project = await new Project(import.meta.url, { nodeBin: ensureNode22() }).install();

test("workerd runs what Wrangler would deploy, with no rule or flag", async (context) => {
  project.env.XDG_CONFIG_HOME = project.dir;
  await project.run("wrangler", "deploy", "--dry-run", "--outdir", "dist");
  const dist = join(project.dir, "dist");
  const [wasm, ...others] = readdirSync(dist).filter((name) => name.endsWith(".wasm"));
  assert.deepEqual(others, []);
  const size = (name) => statSync(join(dist, name)).size;
  assert.ok(size("worker.js") < size(wasm), "the script holds no second copy of the module");

  project.write("workerd.capnp", project.read("workerd.capnp").replaceAll("WASM", wasm));
  const origin = await project.serve(
    context,
    "workerd",
    "serve",
    "workerd.capnp",
    "--control-fd=1",
  );
  assertJobDone(await (await fetch(origin)).text());
});
