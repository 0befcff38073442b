/**
 * The coding agents that can answer a prompt with the person's own login. Each runs with no tools,
 * no hooks and no saved transcript. Qwen Code has no switch for the first, and Gemini CLI and
 * opencode have none for the last.
 */

import { accessSync, constants } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import type { Model } from "../learn/types.js";
import type { Route } from "./agent-routes.js";
import { run } from "./program.js";

/** Runs the agent's program, and gives what it prints. */
type Query = (...args: string[]) => Promise<string>;

export interface Agent {
  command: "claude" | "codex" | "pi";
  title: string;
  /** As `readWords` names its transcripts. */
  source: string;
  args(query: Query, route: Route): string[] | Promise<string[]>;
}

const words = (line: string) => line.split(" ");

/** Takes the place of the agent's own, which is long and about coding. */
const SYSTEM_PROMPT = ["--system-prompt", "Answer in the form that the message asks for."];

const CODEX_FEATURES = words(
  "hooks plugins apps shell_tool unified_exec code_mode_host view_image image_generation " +
    "multi_agent model_catalog_lookup goals sleep_tool tool_suggest browser_use computer_use " +
    "memories shell_snapshot",
);
const CODEX_SETTINGS = words(
  "web_search=disabled notify=[] agents.enabled=false skills.include_instructions=false " +
    "tools.experimental_request_user_input.enabled=false",
);

/** Codex has no one switch for tools, and ignoring its settings would lose the person's provider. */
async function codexArgs(query: Query, route: Route): Promise<string[]> {
  // It refuses to disable a feature that its release does not have.
  const known = (await query("features", "list")).split(/\s+/);
  const off = CODEX_FEATURES.filter((it) => known.includes(it)).flatMap((it) => ["--disable", it]);
  const serversOff = (names: string[]) =>
    `mcp_servers={${names.map((name) => `${JSON.stringify(name)}={enabled=false}`).join(",")}}`;
  // Listing contacts each server that is on, so those that we know of are turned off first.
  const listed = await query(
    "mcp",
    "list",
    "--json",
    ...off,
    "-c",
    serversOff(route.servers ?? []),
  );
  const servers = (JSON.parse(listed) as { name: string }[]).map(({ name }) => name);
  const settings = [...CODEX_SETTINGS, serversOff(servers)];
  return [
    ...words("exec --ephemeral --skip-git-repo-check --sandbox read-only"),
    ...off,
    ...settings.flatMap((setting) => ["-c", setting]),
  ];
}

export const AGENTS: Agent[] = [
  {
    command: "claude",
    title: "Claude Code",
    source: "claude-code",
    // `--bare` would also leave a subscription's login unread.
    args: () => [
      ...words("-p --safe-mode --tools= --strict-mcp-config --no-session-persistence"),
      ...SYSTEM_PROMPT,
    ],
  },
  { command: "codex", title: "Codex", source: "codex", args: codexArgs },
  {
    command: "pi",
    title: "pi",
    source: "pi",
    args: () => [
      ...words(
        "-p --no-tools --no-extensions --no-mcp --no-session --no-skills --no-context-files",
      ),
      ...SYSTEM_PROMPT,
    ],
  },
];

/** Where the agent's program is, if it is installed. */
export function pathOf({ command }: Agent): string | undefined {
  const name = process.platform === "win32" ? `${command}.exe` : command;
  const folders = (process.env["PATH"] ?? "").split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, name)).find(canRun);
}

function canRun(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

export function agentModel(agent: Agent, route: Route): Model {
  const command = pathOf(agent) ?? agent.command;
  return async (prompt, signal) => {
    // An empty folder has no settings or memory of a project for the agent to load.
    const cwd = await mkdtemp(join(tmpdir(), "shouldertap-"));
    const start = (args: string[], input = "") =>
      run({ name: agent.command, command, args, cwd }, input, signal);
    try {
      const args = [...(await agent.args((...args) => start(args), route)), ...route.args];
      if (route.settings) {
        const file = join(cwd, "settings.json");
        await writeFile(file, JSON.stringify(route.settings), { mode: 0o600 });
        args.push("--settings", file);
      }
      // Even with no tools, an agent attaches the file that follows an @.
      const reply = await start(args, prompt.replaceAll("@", "＠"));
      return reply.replaceAll("＠", "@");
    } finally {
      await rm(cwd, { recursive: true, force: true });
    }
  };
}
