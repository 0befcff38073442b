import type { Llm, PerPurpose } from "../../companion/types.js";
import { createTap } from "../../index.js";
import type { TapOptions } from "../../types.js";
import { tapError } from "../../errors.js";
import type { AdapterOptions } from "./types.js";

/** Turns the host's model object into an `llm`, or gives `undefined` for anything else. */
export type ModelToLlm = (candidate: object) => Llm | undefined;

const isFunction = (value: unknown) => typeof value === "function";
const isCount = (value: unknown) => Number.isSafeInteger(value) && Number(value) > 0;
const isStore = (value: unknown) => {
  const { get, set, compareAndSet } = Object(value);
  return [get, set, compareAndSet ?? set].every(isFunction);
};
const isKey = (value: unknown) => isFunction(value) || (typeof value === "string" && value !== "");

/** The options that adapters keep for themselves. The rest are a tap's. */
const OWN_OPTIONS = new Map<string, [(value: unknown) => boolean, string]>([
  ["key", [isKey, "a non-empty string or a function"]],
  ["enabled", [isFunction, "a function"]],
  ["isSubAgent", [isFunction, "a function"]],
  ["store", [isStore, "an object with the functions get, set and, optionally, compareAndSet"]],
  ["storeTimeout", [isCount, "a whole number above 0"]],
  ["maxConversations", [isCount, "a whole number above 0"]],
  ["showOpenTasks", [(value) => typeof value === "boolean", "true or false"]],
  ["project", [isFunction, "a function"]],
  ["onHint", [isFunction, "a function"]],
  ["onEvent", [isFunction, "a function"]],
  ["snapshot", [() => false, "left out: an adapter serves many conversations, so use store"]],
]);

/** Checks all options now, so that a mistake shows at start-up, and gives those for each tap. */
export function tapOptionsOf<Request, Model>(
  options: AdapterOptions<Request, Model>,
  modelToLlm?: ModelToLlm,
): TapOptions {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  for (const [name, value] of given) {
    const demand = OWN_OPTIONS.get(name);
    if (demand && !demand[0](value))
      throw tapError("INVALID_OPTION", `${name} must be ${demand[1]}`);
  }
  const tapOptions: TapOptions = Object.fromEntries(
    given.filter(([name]) => !OWN_OPTIONS.has(name)),
  );
  if (tapOptions.llm && modelToLlm) tapOptions.llm = llmOf(tapOptions.llm, modelToLlm);
  createTap(tapOptions).dispose();
  return tapOptions;
}

function llmOf(llm: Llm | PerPurpose<Llm>, modelToLlm: ModelToLlm): Llm | PerPurpose<Llm> {
  if (typeof llm !== "object") return llm;
  const each = Object.entries(llm).map(([purpose, one]) => [
    purpose,
    modelToLlm(Object(one)) ?? one,
  ]);
  return modelToLlm(llm) ?? Object.fromEntries(each);
}
