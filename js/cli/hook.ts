import { existsSync, readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { answer, PROTOCOLS } from "../runtime/hooks/answer.js";
import { logError } from "../runtime/log.js";
import { receiptFile } from "../runtime/places.js";
import { isSwitchedOff } from "../runtime/settings.js";

const HELP = `Usage: shouldertap hook AGENT

Answers one of a coding agent's hooks, from standard input to standard output.
AGENT is one of: ${Object.keys(PROTOCOLS).join(", ")}. \`shouldertap install\` sets this up.
`;

/** The exit code is always 0, as agents take any other for an order to block, or for an error. */
export async function hook([agent = "", ...flags]: string[]): Promise<number> {
  const load = Object.hasOwn(PROTOCOLS, agent) ? PROTOCOLS[agent] : undefined;
  if (!load) {
    process[["-h", "--help"].includes(agent) ? "stdout" : "stderr"].write(HELP);
    return 0;
  }
  // The process ends before optimised code could pay, and would wait for its compilation.
  setFlagsFromString("--no-wasm-tier-up --no-wasm-dynamic-tiering");
  try {
    const input = readFileSync(0, "utf8");
    // With both the plugin and `install`, every hook would run twice.
    if (isSwitchedOff() || (flags.includes("--plugin") && existsSync(receiptFile(agent)))) return 0;
    const output = await answer(agent, (await load()).protocol, input, flags.includes("--checks"));
    if (output) console.log(JSON.stringify(output));
  } catch (error) {
    logError(agent, error);
  }
  return 0;
}
