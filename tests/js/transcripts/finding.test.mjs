import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  findTranscripts,
  openTranscript,
  transcriptsIn,
} from "../../../pkg/js/node/transcripts.js";
import { readWords } from "../../../pkg/js/history/words.js";
import { codex, jsonLines, say } from "../replay/transcripts.mjs";
import { opencodeDatabase } from "./opencode-database.mjs";
import { temporaryFolder, write, zstdFrame } from "./support.mjs";

const top = temporaryFolder();
const [project, worktree] = [join(top, "app"), join(top, "elsewhere")];
const OURS = [project, join(project, "web"), worktree];
const OTHERS = [join(top, "app-web"), top];

let homes = 0;
/** The machine's own transcripts stay out of reach. */
function newHome() {
  for (const name of Object.keys(process.env)) if (name !== "PATH") delete process.env[name];
  return (process.env.HOME = process.env.USERPROFILE = join(top, `home${++homes}`));
}

newHome();
mkdirSync(project);
const git = (line) => execFileSync("git", line.split(" "), { cwd: project, stdio: "ignore" });
git("init");
git("-c user.name=Test -c user.email=test@example.com commit --allow-empty -m Start");
git("worktree add ../elsewhere");

const dashed = (path) => path.replace(/[^a-z0-9]/gi, "-");

/** For each host: its variable, the folder that it replaces, and how a transcript is kept there. */
const HOSTS = {
  "Claude Code": [
    "CLAUDE_CONFIG_DIR",
    ".claude",
    (home, cwd, n) => write(join(home, "projects", dashed(cwd), `${n}.jsonl`), [{}, { cwd }]),
  ],
  Codex: [
    "CODEX_HOME",
    ".codex",
    (home, cwd, n) =>
      write(
        join(home, "sessions/2026/03/01", `rollout-${n}.jsonl.zst`),
        zstdFrame(jsonLines([{ type: "session_meta", payload: { cwd } }])),
      ),
  ],
  pi: [
    "PI_CODING_AGENT_DIR",
    ".pi/agent",
    (home, cwd, n) =>
      write(join(home, "sessions", `-${cwd.replace(/[/\\:]/g, "-")}--`, `${n}.jsonl`), [{ cwd }]),
  ],
  "Gemini CLI": [
    "GEMINI_CLI_HOME",
    "",
    (home, cwd, n) => {
      const hash = createHash("sha256").update(cwd).digest("hex");
      const folder = join(home, ".gemini/tmp", cwd === project ? hash : `name-${n}`);
      if (cwd !== project) write(join(folder, ".project_root"), cwd);
      write(join(folder, "chats/session-1.json"), "");
      return write(join(folder, "chats/session-1.jsonl"), "");
    },
  ],
  "Qwen Code": [
    "QWEN_HOME",
    ".qwen",
    (home, cwd, n) => write(join(home, "projects", dashed(cwd), "chats", `${n}.jsonl`), [{ cwd }]),
  ],
  opencode: [
    "XDG_DATA_HOME",
    ".local/share",
    (home, cwd, n) => {
      const path = join(home, "opencode/opencode.db");
      const database = opencodeDatabase(path);
      database.run("INSERT INTO session VALUES (?, NULL, ?, 0)", [`ses_${n}`, cwd]);
      database.run("INSERT INTO session VALUES (?, 'ses_0', ?, 0)", [`ses_sub${n}`, cwd]);
      database.close();
      return `${path}#ses_${n}`;
    },
  ],
  "Copilot CLI": [
    "COPILOT_HOME",
    ".copilot",
    (home, cwd, n) =>
      write(join(home, `session-state/${n}/events.jsonl`), [{ data: { context: { cwd } } }]),
  ],
};

for (const [host, [variable, folder, keep]] of Object.entries(HOSTS)) {
  for (const moved of [false, true]) {
    test(`${host}: finds the project, its subfolders and worktrees${moved ? ` in ${variable}` : ""}`, async () => {
      const home = join(newHome(), moved ? "moved" : folder);
      if (moved) process.env[variable] = home;
      const files = [...OURS, ...OTHERS].map((cwd, n) => keep(home, cwd, n));
      const expected = files.slice(0, OURS.length).sort();
      assert.deepEqual((await findTranscripts(project)).sort(), expected);
      assert.deepEqual((await findTranscripts(worktree)).sort(), expected);
    });
  }
}

test("folders are searched in depth, and other paths are kept as given", async () => {
  const folder = join(top, "saved");
  const files = ["a.jsonl", "b/c/d.jsonl.zst", "e.json"].map((it) => write(join(folder, it), ""));
  write(join(folder, "notes.md"), "");
  write(join(folder, "b/subagents/agent-1.jsonl"), "");
  assert.deepEqual(await transcriptsIn([folder, "missing"]), [...files, "missing"]);
});

test("a packed transcript is read, and a cut-off one is refused with the cause", async () => {
  const packed = zstdFrame(jsonLines(codex([say("Go")])));
  const read = (bytes) => readWords(openTranscript(write(join(top, "a.jsonl.zst"), bytes)));
  assert.equal((await read(packed)).said[0].text, "Go");
  await assert.rejects(read(packed.subarray(0, -9)), { code: "INVALID_INPUT", message: /Zstand/ });
});

test("a link to nothing is refused as that", async () => {
  const link = join(top, "link.jsonl");
  symlinkSync("gone.jsonl", link);
  await assert.rejects(readWords(openTranscript(link)), /a link to gone.jsonl, which does not/);
});

test("a folder that cannot be listed does not stop the search", async () => {
  const folder = temporaryFolder();
  const [locked, file] = [join(folder, "a"), write(join(folder, "b.jsonl"), "")];
  mkdirSync(locked, { mode: 0 });
  chmodSync(folder, 0o755);
  // Nothing is locked for root.
  const user = process.geteuid();
  if (user === 0) process.seteuid(65534);
  try {
    assert.deepEqual(await transcriptsIn([folder]), [locked, file]);
    await assert.rejects(readWords(openTranscript(locked)), { code: "EACCES" });
  } finally {
    process.seteuid(user);
    chmodSync(locked, 0o700);
  }
});
