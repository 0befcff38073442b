// Two sets of frameworks are installed side by side, and the running Node picks one.
import { setMaxListeners } from "node:events";
import { isBuiltin, register } from "node:module";
import { fileURLToPath } from "node:url";

export const newest = Number.parseInt(process.versions.node) >= 22;

const setUrl = new URL(newest ? "node22/" : "node20/", import.meta.url);
export const setDir = fileURLToPath(setUrl);

/** pi had another name when it still ran on Node 20. */
export const installedName = (name) =>
  newest ? name : name.replace("@earendil-works/", "@mariozechner/");

/** From here on, the package and its tests find frameworks in the set, with all reporting off. */
export function useSet() {
  Object.assign(process.env, {
    OPENAI_AGENTS_DISABLE_TRACING: "1",
    LANGSMITH_TRACING: "false",
    LANGCHAIN_TRACING_V2: "false",
    MASTRA_TELEMETRY_DISABLED: "1",
    MASTRA_OFFLINE: "1",
    // On a busy machine Mastra can lose its 15-second lease on a thread, and then aborts the run.
    MASTRA_AGENT_THREAD_LEASE_TTL_MS: "600000",
  });
  globalThis.AI_SDK_LOG_WARNINGS = false;
  // The OpenAI client leaves a listener on a run's abort signal at each step.
  setMaxListeners(100);
  register(import.meta.url);
}

/** The module hook that `useSet` registers. */
export function resolve(specifier, context, next) {
  const isPackage = /^[\w@][^:]*$/.test(specifier) && !isBuiltin(specifier);
  const fromOurs = !context.parentURL?.includes("/node_modules/");
  if (!isPackage || !fromOurs) return next(specifier, context);
  if (specifier.startsWith("shouldertap")) {
    return next(specifier, { ...context, parentURL: import.meta.url });
  }
  return next(installedName(specifier), { ...context, parentURL: setUrl.href });
}
