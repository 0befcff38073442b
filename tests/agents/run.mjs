// npm run test:agents [-- NAME...] [--no-build] [--record] [--only PATTERN] [--all-layouts]: the
// packed package in the real coding agents. KEEP_HOMES=1 keeps each home, with the requests that
// reached the model.
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { build } from "../../scripts/build.mjs";
import { failPlainly, run } from "../../scripts/shell.mjs";
import { ensureNode22 } from "../../scripts/toolchain.mjs";
import { installPacked, installPrograms } from "./support/programs.mjs";
import { table } from "./support/table.mjs";

failPlainly();
const { values, positionals } = parseArgs({
  options: {
    "no-build": { type: "boolean" },
    "all-layouts": { type: "boolean" },
    record: { type: "boolean" },
    only: { type: "string" },
  },
  allowPositionals: true,
});
const known = readdirSync(import.meta.dirname).flatMap(
  (file) => /^.+(?=\.test\.mjs$)/.exec(file) ?? [],
);
const unknown = positionals.find((name) => !known.includes(name));
if (unknown) throw new Error(`No test file is named ${unknown}. There are: ${known.join(", ")}`);

if (!values["no-build"]) build();
installPrograms();
const dir = mkdtempSync(join(tmpdir(), "shouldertap-agents-"));
try {
  const env = { ...process.env, PACKED: installPacked(dir), RESULTS: values.record ? "" : dir };
  // Gemini CLI and Qwen Code would compile their large bundles anew in each home.
  env.COMPILE_CACHE = join(dir, "compile-cache");
  if (values["all-layouts"]) env.ALL_LAYOUTS = "1";
  const names = positionals.length > 0 ? positionals : known;
  const files = (values.record ? ["record.mjs"] : names.map((name) => `${name}.test.mjs`)).map(
    (file) => join(import.meta.dirname, file),
  );
  const only = values.only ? [`--test-name-pattern=${values.only}`] : [];
  const flags = ["--test", "--test-reporter=spec", "--test-concurrency=2", ...only];
  run(join(ensureNode22(), "node"), [...flags, ...files], { env });
} finally {
  if (!values.record) console.log(`\nWith a scripted model:\n\n${table(dir)}`);
  rmSync(dir, { recursive: true });
}
