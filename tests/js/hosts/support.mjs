import assert from "node:assert/strict";
import { appendFileSync, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { Home } from "../../agents/support/home.mjs";

const built = (path) => new URL(path, import.meta.resolve("shouldertap"));
export const load = (path) => import(built(path));
export const CLI = fileURLToPath(built("cli/main.js"));
export const SETTINGS = ".config/shouldertap/settings.json";

/** A throwaway home, which is also this process's until the next one is made. */
export function newHome(context, settings = { hints: false }) {
  const home = new Home();
  context.after(() => home.remove());
  for (const name of Object.keys(process.env)) delete process.env[name];
  // Node's folder may hold this machine's coding agents.
  home.link("node", process.execPath);
  Object.assign(process.env, Object.assign(home.env, { PATH: home.path("bin") }));
  if (settings) home.write(SETTINGS, settings);
  return home;
}

export const cli = (home, args, options) => home.attempt(process.execPath, [CLI, ...args], options);

/** What the hook prints, worked out in this process, which is far quicker. */
export async function answerTo(host, payload, isForChecks = false) {
  const { answer, PROTOCOLS } = await load("runtime/hooks/answer.js");
  const { protocol } = await PROTOCOLS[host]();
  return answer(host, protocol, JSON.stringify({ session_id: "one", ...payload }), isForChecks);
}

export const contextOf = (output) => output?.hookSpecificOutput?.additionalContext;

/** Plays what the real program sent. Gives each payload with the text that the model would get. */
export async function replay(home, host, change = (payload) => payload) {
  const text = readFileSync(new URL(`recorded/${host}.jsonl`, import.meta.url), "utf8");
  const runs = [];
  for (const line of text.replaceAll("$HOME", home.dir).trim().split("\n")) {
    const { written, payload } = JSON.parse(line);
    mkdirSync(dirname(payload.transcript_path), { recursive: true });
    appendFileSync(
      payload.transcript_path,
      written.map((it) => `${JSON.stringify(it)}\n`).join(""),
    );
    const changed = change(payload);
    const output = changed && (await answerTo(host, changed));
    runs.push({ ...payload, output, added: contextOf(output) });
  }
  return runs;
}

export async function checkup(home, name) {
  const { status, stdout } = await cli(home, ["doctor", "--json"]);
  assert.equal(status, 0);
  return JSON.parse(stdout).hosts.find(({ host }) => host === name);
}
