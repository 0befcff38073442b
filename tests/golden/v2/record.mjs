// How folder.json was made: node record.mjs RELEASED_PKG_JS > folder.json
// The argument is pkg/js of commit 8646c50, the release with snapshot format 2. The output maps
// each file of a project folder to its text. The conversations are made up, and the model scripted.
import { mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const released = (path) => import(pathToFileURL(join(process.argv[2], path)).href);
const { openProject } = await released("node/index.js");
const { Learner } = await released("learn/index.js");
const root = mkdtempSync(join(tmpdir(), "shop-"));

for (const content of ["Open the PR as a draft.", "Keep it a draft for now.", "Make it a draft PR, please."]) {
  const tap = openProject(root, { llm: () => "NONE" });
  tap.save();
  tap.onPreLlmRequest([{ role: "user", content }]);
  tap.dispose();
}

const tap = openProject(root);
await tap.onSummaryRefreshed("Prices must be integer cents.");
await tap.onSummaryRefreshed("Changed the prices to integer cents again.");
const learner = await Learner.start(tap);
const said = ["pnpm please", "Sort the imports", "Squash it first", "Deploy to staging now."];
for (const name of ["a", "b"]) {
  const words = said.map((text) => ({ text, kind: "person", id: name + text }));
  learner.read(name, "1", { source: "pi", conversation: name, said: words });
}
learner.plan();
const [unjudged] = (await learner.suggest(tap, 9, true)).suggestions.slice(-1);
const reply = "RULE: Use pnpm.\nSAID: 1\nRULE: Sort imports.\nSAID: 2\nRULE: Squash commits.\nSAID: 3";
await learner.judge(0, async () => reply, AbortSignal.timeout(1000));
const [pnpm, imports] = (await learner.suggest(tap, 9, false)).suggestions;
await tap.accept(pnpm.id);
tap.dismiss(imports.id);
if (unjudged.judged) throw new Error("no unjudged sentence is pending");

const own = ["state.json", "decisions.json", "summary.md", ".gitignore"].map((it) => `.shouldertap/${it}`);
const files = ["AGENTS.md", ...own].map((name) => [name, readFileSync(join(root, name), "utf8")]);
files.push([".shouldertap/learn/notes.json", JSON.stringify(learner.notes())]);
console.log(JSON.stringify(Object.fromEntries(files), null, 2));
