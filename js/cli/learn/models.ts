/** Who judges the person's words, and how the question names them. */

import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Agent } from "../../agents/agent.js";
import { agentModel, type AsModel, checkVersion, pathOf } from "../../agents/model.js";
import { AGENTS } from "../../agents/table.js";
import { CutPrompt, showsCut } from "../../learn/cut-prompt.js";
import type { Model } from "../../learn/types.js";
import { patientFetch } from "../../node/patient-fetch.js";
import { run } from "../../node/program.js";
import { repositoryOf, workTreesOf } from "../../node/repository.js";
import { openAiCompatible } from "../../openai-compatible.js";

type Answering = Agent & { model: AsModel };

/** The agents that can be the model. */
export const ANSWERING = AGENTS.filter((agent): agent is Answering => agent.model !== undefined);

export interface Choice {
  /** What the person is told that their words go to. */
  title: string;
  model: Model;
  /** What is sent besides our prompt. */
  adds?: string[];
  /** Why the person may not expect this destination. `--yes` does not agree to such a one. */
  doubt?: string | undefined;
}

export const ofCommand = (command: string): Choice => ({
  title: "the command in --llm-command",
  model: (prompt, signal) => run({ name: "--llm-command", command }, prompt, signal),
});

export function ofServer(baseUrl: string, model: string): Choice {
  const apiKey = process.env["OPENAI_API_KEY"];
  const llm = openAiCompatible({ baseUrl, model, apiKey, fetch: patientFetch });
  return {
    title: `${model} at ${new URL(baseUrl).origin}`,
    async model(content, signal) {
      const reply = await llm({ purpose: "hint", messages: [{ role: "user", content }], signal });
      if (typeof reply === "string") return reply;
      // Some gateways count what came from the cache apart.
      const usage = Object(reply.usage);
      const tokens = Number(usage.prompt_tokens) + Number(usage.cache_read_input_tokens ?? 0);
      if (showsCut(content, tokens)) throw new CutPrompt(tokens);
      return reply.text;
    },
  };
}

/** Those of the subfolders, in any worktree of the repository, that have settings for an agent. */
function foldersWithSettings(folder: string, subfolders: string[]): string[] {
  const distinct = [...new Set(["", ...subfolders])];
  const names = ANSWERING.flatMap(({ model }) => model.settings);
  return workTreesOf(repositoryOf(folder).main)
    .flatMap((top) => distinct.map((it) => join(top, it)))
    .filter((it) => names.some((name) => existsSync(join(it, name))));
}

/**
 * The agent that is named, or else an installed one. `sources` are the agents that wrote the
 * transcripts. The first is preferred, as it has seen those words already, unless the project
 * gives another a provider of its own. Rejects if the agent cannot reach the project's provider.
 */
export async function ofAgent(
  {
    agent: named,
    model,
    folder,
  }: { agent?: Answering | undefined; model?: string | undefined; folder: string },
  sources: string[],
  subfolders: string[],
): Promise<Choice | undefined> {
  const used = sources.flatMap((source) => ANSWERING.filter(({ name }) => name === source));
  const routeOf = async (agent: Answering, place: string) => agent.model.route(place, model);
  // The folders where the project gives an agent a provider. A refused provider has no `to`.
  const special: { agent: Answering; place: string; to: string | undefined }[] = [];
  for (const place of [folder, ...foldersWithSettings(folder, subfolders)]) {
    for (const agent of used) {
      const route = await routeOf(agent, place).catch(() => undefined);
      if (!route || route.namedIn) special.push({ agent, place: resolve(place), to: route?.to });
    }
  }
  const agent = named ?? [...special.map(({ agent }) => agent), ...used, ...ANSWERING].find(pathOf);
  if (!agent) return undefined;

  const checked = checkVersion(agent).then((version) => agent.model.route(folder, model, version));
  const route = await checked.catch(({ message }: Error) => {
    throw new Error(
      `${message}. Nothing was sent; --agent, --base-url or --llm-command names another model`,
    );
  });
  const { namedIn } = route;
  const other = special.find((it) => it.agent !== agent || it.to !== route.to || !namedIn);
  const doubts = [
    namedIn?.isOwn === false &&
      `${namedIn.file} names this destination, and may have come with the repository`,
    other &&
      `what you told ${other.agent.title} in ${other.place} may have gone to another provider than this one`,
  ];
  const way = `through ${agent.title} (your own login; no tools, no hooks, no saved transcript)`;
  return {
    title: `${route.to}, ${way}`,
    model: agentModel(agent, route.prepare),
    adds: route.adds,
    doubt: doubts.filter(Boolean).join("; ") || undefined,
  };
}
