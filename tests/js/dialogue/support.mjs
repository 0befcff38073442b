// A project in which a scripted model has judged what the person said.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { project } from "../learn/project.mjs";

export const MEMORY = "# Rules\n\n- Write tests.\n";
export const PNPM = "Use pnpm.";
export const GLOBAL = "home/.claude/CLAUDE.md";
/** Later than any line that a test writes. */
export const FUTURE = "2099-01-01T12:00:00Z";

/** `rules` leads from each rule to a word, which is said in `times` conversations. */
export async function judged(t, { rules = { [PNPM]: "pnpm" }, files, times = 2, cwds = [] } = {}) {
  const it = project(t, { "app/CLAUDE.md": MEMORY, [GLOBAL]: "- Be brief.\n", ...files });
  execFileSync("git", ["init", "--quiet"], { cwd: it.path("app"), env: gitEnv(it) });
  const say = (name, fields) =>
    it.conversation(
      name,
      Object.values(rules).map((word) => ({
        message: { role: "user", content: `Remember the ${word} thing in ${name}.` },
        ...fields,
      })),
    );
  for (let chat = 0; chat < times; chat++) say(`c${chat}`, { cwd: it.path(cwds[chat] ?? "app") });
  const learn = (args = []) => it.learn([...it.model({ rules }), "--yes", ...args]);
  const answering =
    (command) =>
    async (answers, args = []) => {
      const input = answers.map((answer) => `${answer}\n`).join("");
      const { status, stdout, stderr } = await it.run([...command, ...args], { input });
      assert.equal(status, 0, stderr);
      return stdout;
    };
  const browse = answering(["rules"]);
  const listed = async () => JSON.parse(await browse([], ["--json"])).rules;
  await learn();
  const talk = answering(["learn", "../chats", ...it.model({ rules }), "--yes"]);
  return { ...it, say, learn, talk, browse, listed };
}

export const gitEnv = ({ path }) => ({ PATH: process.env.PATH, HOME: path("home") });
