// Our hooks in a settings file that has Claude Code's shape.
import type { FileChange, Hooks } from "../../agents/agent.js";
import { listItems } from "./changes.js";
import { nodeAt, treeOf, valueOf } from "./json-text.js";
import { hookLine } from "./launcher.js";

/** Our hook's command. Earlier releases named `main.js`, and `install` must replace those. */
const OUR_COMMAND = /\.local[\\/]+share[\\/]+shouldertap[\\/].*(main\.js['"]?|run\.sh) hook /;

const commandOf = (hook: unknown) => String(Object(hook).command);

export const isOurHook = (hook: unknown) => OUR_COMMAND.test(commandOf(hook));

export function hooksOf(group: unknown): unknown[] {
  const { hooks } = Object(group);
  return Array.isArray(hooks) ? hooks : [];
}

export function entriesOf({ host, events, checkEvents, fields }: Hooks) {
  const entry = (event: string, matcher: string, isForChecks: boolean) => {
    const command = hookLine(isForChecks ? `${host} --checks` : host);
    return { event, matcher, isForChecks, hook: { type: "command", command, ...fields } };
  };
  return [
    ...Object.entries(events).map(([event, matcher]) => entry(event, matcher, false)),
    ...checkEvents.map((event) => entry(event, "", true)),
  ];
}

export function commandHooks(file: string, hooks: Hooks): FileChange {
  const entries = entriesOf(hooks);

  function changeOf(text: string | undefined, entry: (typeof entries)[number]): FileChange {
    const { event, matcher, isForChecks, hook } = entry;
    const isIt = (it: unknown) =>
      isOurHook(it) && commandOf(it).includes(" --checks") === isForChecks;
    const isItsGroup = (it: unknown) => hooksOf(it).length > 0 && hooksOf(it).every(isIt);
    const node = nodeAt(treeOf(text?.trim() ? text : "{}"), ["hooks", event]);
    const groups = node?.type === "array" ? (valueOf(node) as unknown[]) : [];
    // The person may have put a hook of their own beside ours.
    const shared = groups.findIndex((it) => hooksOf(it).some(isIt) && !isItsGroup(it));
    const item =
      shared >= 0
        ? { path: ["hooks", event, shared, "hooks"], value: hook }
        : { path: ["hooks", event], value: { ...(matcher && { matcher }), hooks: [hook] } };
    return listItems(file, [item], (value) => isItsGroup(value) || isIt(value));
  }

  type Text = string | undefined;
  return {
    file,
    add: (text) => entries.reduce<Text>((now, it) => changeOf(now, it).add(now), text),
    remove: (text) => entries.reduce<Text>((now, it) => now && changeOf(now, it).remove(now), text),
  };
}
