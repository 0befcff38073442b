// For each common layout of memory files: what the agents send to a scripted model before a
// rule is saved, and after.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { claudeCode } from "./drivers/claude-code.mjs";
import { codex } from "./drivers/codex.mjs";
import { gemini } from "./drivers/gemini.mjs";
import { opencode } from "./drivers/opencode.mjs";
import { opencode2 } from "./drivers/opencode-2.mjs";
import { pi } from "./drivers/pi.mjs";
import { qwen } from "./drivers/qwen.mjs";
import { Home } from "./support/home.mjs";
import { startModel } from "./support/model.mjs";

const AGENTS = [claudeCode, codex, pi, opencode, gemini, qwen];
const RULE = "Sign each commit with mark-new-end.";

/** A file of rules, each with a mark that can be looked for in a request. */
const rules = (name, count = 1) =>
  Array.from({ length: count }, (_, at) => `- Keep mark-${name}${at}-end as it is.\n`).join("");

const BIG = `# Shop\n\n## Storage\n\n${rules("big", 1150)}\n## Git Commits\n\n${rules("git")}`;

/** The two versions of opencode share a name and their folders, so a home has only one. */
const WITH_OPENCODE_2 = [claudeCode, opencode2];

/** `files` are in the home folder. `machine` has the agents of whoever saves; default: `agents`. */
const LAYOUTS = {
  "no file": { files: {} },
  "only CLAUDE.md": { files: { "project/CLAUDE.md": rules("claude") } },
  "only CLAUDE.md, from a machine that has Codex alone": {
    files: { "project/CLAUDE.md": rules("claude") },
    machine: codex,
  },
  "only AGENTS.md": { files: { "project/AGENTS.md": rules("agents") } },
  "both files": {
    files: { "project/AGENTS.md": rules("agents"), "project/CLAUDE.md": rules("claude") },
  },
  "a CLAUDE.md that imports AGENTS.md": {
    files: {
      "project/AGENTS.md": rules("agents"),
      "project/CLAUDE.md": `@AGENTS.md\n\n${rules("claude")}`,
    },
  },
  "AGENTS.md and CLAUDE.local.md": {
    files: { "project/AGENTS.md": rules("agents"), "project/CLAUDE.local.md": rules("local") },
  },
  "an AGENTS.md that is a link to CLAUDE.md": {
    files: { "project/CLAUDE.md": rules("claude") },
    link: ["CLAUDE.md", "project/AGENTS.md"],
  },
  "an AGENTS.md of 38 KB": { files: { "project/AGENTS.md": BIG } },
  "a subfolder": { files: { "project/CLAUDE.md": rules("claude") }, scope: { folder: "apps" } },
  "the person's own files": {
    files: { ".claude/CLAUDE.md": rules("own"), "project/AGENTS.md": rules("agents") },
    scope: "personal",
  },
  "only CLAUDE.md, with opencode 2": {
    files: { "project/CLAUDE.md": rules("claude") },
    agents: WITH_OPENCODE_2,
  },
  "the person's own files, with opencode 2": {
    files: { ".claude/CLAUDE.md": rules("own"), "project/AGENTS.md": rules("agents") },
    scope: "personal",
    agents: WITH_OPENCODE_2,
  },
};

const SAVE = `
  import { openProject } from "shouldertap/node";
  const { folder, rule, host, scope } = JSON.parse(process.argv[2]);
  const project = openProject(folder, { host, llm: () => "HINT: Keep it?\\nRULE: " + rule });
  const [{ hint }] = await project.onSummaryRefreshed("The user wants signed commits.");
  const { notes } = await project.previewAccept(hint.id, { scope });
  await project.accept(hint.id, { scope });
  console.log(JSON.stringify(notes));`;

/** Saves the rule through the packed package, and gives the notes that were shown first. */
async function save(home, folder, { machine, scope }) {
  assert.ok(process.env.PACKED, "Run this with `npm run test:agents`.");
  cpSync(process.env.PACKED, home.path("packed"), { recursive: true, verbatimSymlinks: true });
  home.write("packed/save.mjs", SAVE);
  const path = [dirname(process.execPath), "/usr/bin", "/bin"].join(":");
  const env = machine && { HOME: home.path("another"), PATH: path };
  const given = JSON.stringify({ folder, rule: RULE, host: machine?.name, scope });
  return JSON.parse(await home.run("node", [home.path("packed/save.mjs"), given], { env }));
}

/** The layouts that most people have. `--all-layouts` runs the others too. */
const USUAL = [
  "only CLAUDE.md",
  "only CLAUDE.md, with opencode 2",
  "both files",
  "the person's own files",
];

for (const [name, layout] of Object.entries(LAYOUTS)) {
  if (!process.env.ALL_LAYOUTS && !USUAL.includes(name)) continue;
  test(`a save reaches every agent and costs none a line: ${name}`, async (context) => {
    const { agents = AGENTS } = layout;
    const [home, model] = [new Home(), await startModel(() => ({ text: "Done." }))];
    context.after(() => (model.close(), process.env.KEEP_HOMES || home.remove()));
    for (const agent of agents) agent.setUp(home, model.url);
    // The driver turns this off, but people have it on.
    delete home.env.OPENCODE_DISABLE_CLAUDE_CODE;
    await home.run("git", ["init", "-q"]);
    for (const [file, text] of Object.entries(layout.files)) home.write(file, text);
    if (layout.link) symlinkSync(layout.link[0], home.path(layout.link[1]));
    const root = home.project;
    home.project = home.env.PWD = join(root, layout.scope?.folder ?? "");
    mkdirSync(home.project, { recursive: true });

    async function marksSentBy(agent) {
      model.requests.length = 0;
      await agent.say(home, "Hello.", {});
      const { text } = model.requests.find((request) => agent.kindOf(request) === "main");
      return text.match(/mark-\w+-end/g) ?? [];
    }

    const before = new Map();
    for (const agent of agents) before.set(agent, await marksSentBy(agent));
    const notes = await save(home, root, layout);
    // No line can enter a file that is over Codex's limit without pushing one out, as we say.
    const warning = notes.find(({ kind }) => kind === "codex-limit")?.message ?? "";
    for (const agent of agents) {
      const after = await marksSentBy(agent);
      const lost = before.get(agent).filter((mark) => !after.includes(mark));
      if (agent === codex && warning) assert.ok(lost.length <= 2, `${lost}: ${warning}`);
      else assert.deepEqual(lost, [], `${agent.title} lost lines`);
      if (layout.machine && layout.machine !== agent) continue;
      const times = after.filter((mark) => mark === "mark-new-end").length;
      assert.equal(times, 1, `${agent.title} got the rule ${times} times`);
    }
    assert.equal(Boolean(warning), layout.files["project/AGENTS.md"] === BIG);
  });
}
