import { createHash } from "node:crypto";
import { join } from "node:path";
import { parse } from "smol-toml";
import { readText } from "../../node/files.js";
import { target } from "../../node/paths.js";
import { settingIn } from "../../runtime/install/changes.js";
import { commandHooks, entriesOf } from "../../runtime/install/command-hooks.js";
import { hooksOf, isOurHook } from "../../runtime/install/command-hooks.js";
import type { FileChange, Hooks, Installation } from "../agent.js";
import { home } from "./home.js";

const hooks: Hooks = {
  host: "codex",
  events: { SessionStart: "", UserPromptSubmit: "", PostToolUse: "", Stop: "" },
  checkEvents: ["PreToolUse"],
  fields: { timeout: 10 },
};

const hooksFile = () => join(home(), "hooks.json");
const configFile = () => join(home(), "config.toml");

function valueIn(text: string | undefined, ...path: string[]): unknown {
  try {
    const config = parse(text?.replace(/^\uFEFF/, "") ?? "");
    return path.reduce<unknown>((table, key) => Object(table)[key], config);
  } catch (cause) {
    throw new Error(`${configFile()} is not valid TOML (line ${Object(cause).line})`, { cause });
  }
}

const configured = (...path: string[]) => valueIn(readText(configFile()), ...path);

const lineBreakOf = (text: string) => (text.includes("\r\n") ? "\r\n" : "\n");

function withTable(text: string, table: string): string {
  const gap = text && (text.endsWith("\n") ? "\n" : "\n\n");
  return text + `${gap}${table}\n`.replaceAll("\n", lineBreakOf(text));
}

/** Every hook in a file's `hooks`, with the place by which Codex keeps its trust. */
function listed(events: unknown) {
  return Object.entries(Object(events)).flatMap(([name, groups]) =>
    (Array.isArray(groups) ? groups : []).flatMap((group, at) =>
      hooksOf(group).map((hook, place) => {
        const event = name.replace(/\B[A-Z]/g, "_$&").toLowerCase();
        return { name, event, key: `${event}:${at}:${place}`, hook, isOurs: isOurHook(hook) };
      }),
    ),
  );
}

const inHooksFile = () => listed(settingIn(hooksFile(), "hooks"));
const inConfig = () => listed(configured("hooks"));

/** Codex rewrites this file and moves comments, so our tables are known by their command. */
const OUR_TABLE = /(?:\r?\n)?\[\[hooks\.\w+\]\]\r?\nhooks = \[\{[^\n]*\}\](?:\r?\n|$)/g;

function configHooks(): FileChange {
  const add = (text = "") =>
    entriesOf(hooks).reduce((now, { event, hook }) => {
      const has = listed(valueIn(now, "hooks")).some((it) => it.isOurs && it.name === event);
      const fields = Object.entries(hook).map(([key, it]) => `${key} = ${JSON.stringify(it)}`);
      return has ? now : withTable(now, `[[hooks.${event}]]\nhooks = [{ ${fields.join(", ")} }]`);
    }, text);
  const remove = (text: string) =>
    text.replace(OUR_TABLE, (table, at: number) => {
      if (!isOurHook({ command: table })) return table;
      const joinsLines = /[^\n]$/.test(text.slice(0, at)) && at + table.length < text.length;
      return joinsLines ? lineBreakOf(text) : "";
    });
  return { file: configFile(), add, remove };
}

/** Codex warns when both files hold hooks, so ours go where the person's are. */
function belongInConfig(): boolean {
  try {
    // A list that is written inline cannot be added to.
    valueIn(configHooks().add(readText(configFile())));
    return inConfig().some((it) => !it.isOurs) && inHooksFile().every((it) => it.isOurs);
  } catch {
    return false;
  }
}

function changes(): FileChange[] {
  const [json, toml] = [commandHooks(hooksFile(), hooks), configHooks()];
  const [used, other] = belongInConfig() ? [toml, json] : [json, toml];
  return [used, { ...other, add: (text) => text && other.remove(text) }];
}

/** Whether Codex trusts a hook. We never write this: it is for the person to say, in Codex. */
function trustOf(file: string, { event, key, hook }: ReturnType<typeof listed>[number]) {
  const { command, timeout, type } = Object(hook);
  const identity = { event_name: event, hooks: [{ async: false, command, timeout, type }] };
  const hash = createHash("sha256").update(JSON.stringify(identity)).digest("hex");
  const stateAt = (path: string) => configured("hooks", "state", `${path}:${key}`);
  const { trusted_hash, enabled } = Object(stateAt(file) ?? stateAt(target(file)));
  if (enabled === false) return "off";
  if (trusted_hash === undefined) return "new";
  return trusted_hash === `sha256:${hash}` ? "trusted" : "changed";
}

const TRUST = "Start codex, enter /hooks and trust shouldertap's.";
const DISTRUST = {
  new: `Codex runs no hook until you trust it. ${TRUST}`,
  changed: `Codex trusts an older command, and runs no hook until you trust it again. ${TRUST}`,
  off: "One of shouldertap's hooks is turned off in Codex. Start codex, enter /hooks and turn it on.",
};

const hasPlanTool = () => configured("tools", "update_plan", "enabled") === true;

function withPlanTool(text = ""): string {
  const table = /^(\[tools\.update_plan\].*)((?:\r?\n(?!\s*\[).*)*)/m;
  const edits = [
    text.replace(table, (_, head: string, rest: string) =>
      /^\s*enabled\s*=/m.test(rest)
        ? head + rest.replace(/^(\s*enabled\s*=\s*)false/m, "$1true")
        : `${head}${lineBreakOf(text)}enabled = true${rest}`,
    ),
    text.replace(/(\bupdate_plan(?:\.|\s*=\s*\{\s*)enabled\s*=\s*)false/, "$1true"),
    withTable(text, "[tools.update_plan]\nenabled = true"),
  ];
  // TOML has several ways to write a table. The parser says which edit fits this file.
  const fits = (edit: string) => {
    try {
      return valueIn(edit, "tools", "update_plan", "enabled") === true;
    } catch {
      return false;
    }
  };
  const edit = edits.find(fits);
  if (edit === undefined)
    throw new Error('"tools" is written inline; add update_plan.enabled = true to it');
  return edit;
}

export const install: Installation = {
  changes,
  probe: { hooks, event: "UserPromptSubmit" },
  taskTools: () => (hasPlanTool() ? undefined : { file: configFile(), add: withPlanTool }),
  beforeUninstall() {
    const moved = (changes()[0]?.file === configFile() ? inConfig() : inHooksFile()).filter(
      ({ isOurs, event }, at, all) =>
        !isOurs && all.slice(0, at).some((it) => it.isOurs && it.event === event),
    );
    return [...new Set(moved.map(({ name }) => name))].map(
      (name) =>
        `Your own ${name} hook moves up in the file, and Codex ties its trust to a hook's place. ` +
        "Afterwards, start codex, enter /hooks and trust yours again.",
    );
  },
  whyQuiet() {
    const trust = [
      ...inHooksFile().flatMap((it) => (it.isOurs ? trustOf(hooksFile(), it) : [])),
      ...inConfig().flatMap((it) => (it.isOurs ? trustOf(configFile(), it) : [])),
    ];
    const fault = (["changed", "new", "off"] as const).find((it) => trust.includes(it));
    const reasons = fault ? [DISTRUST[fault]] : [];
    if (configured("features", "hooks") === false) {
      reasons.push(`No hook runs while features.hooks is false in ${configFile()}.`);
    }
    if (!hasPlanTool()) {
      reasons.push(
        "Its plan tool is off, so there is no list to bring back. " +
          `To turn it on, put enabled = true under [tools.update_plan] in ${configFile()}.`,
      );
    }
    return reasons;
  },
};
