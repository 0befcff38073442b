// Our hooks in a settings file that has Claude Code's shape.
import { join } from "node:path";
import { quote } from "shell-quote";
import { installedPackage } from "../places.js";
import { listItems } from "./changes.js";
import type { FileChange } from "../../agents/agent.js";
import { nodeAt, treeOf, valueOf } from "./json-text.js";

/** Each event, with the tools that it is wanted for, or `""` for all that the event covers. */
export type Events = Readonly<Record<string, string>>;

const OUR_COMMAND = /\.local[\\/]+share[\\/]+shouldertap[\\/].*main\.js['"]? hook /;

const isOurHook = (hook: unknown) => OUR_COMMAND.test(String(Object(hook).command));

function hooksOf(group: unknown): unknown[] {
  const { hooks } = Object(group);
  return Array.isArray(hooks) ? hooks : [];
}

const isOurGroup = (group: unknown) => hooksOf(group).length > 0 && hooksOf(group).every(isOurHook);

/** Node is named by its path, since a host's PATH may have none, or a project's old one. */
export const hookCommand = (host: string) =>
  quote([process.execPath, join(installedPackage(), "pkg", "js", "cli", "main.js"), "hook", host]);

/** `fields` go beside the command, as a time limit does. */
export function commandHooks(
  file: string,
  host: string,
  events: Events,
  fields: object,
): FileChange {
  const hook = { type: "command", command: hookCommand(host), ...fields };

  function changeOf(text: string | undefined): FileChange {
    const tree = treeOf(text?.trim() ? text : "{}");
    const items = Object.entries(events).map(([event, matcher]) => {
      const node = nodeAt(tree, ["hooks", event]);
      const groups = node?.type === "array" ? (valueOf(node) as unknown[]) : [];
      // The person may have put a hook of their own beside ours.
      const shared = groups.findIndex((it) => hooksOf(it).some(isOurHook) && !isOurGroup(it));
      if (shared >= 0) return { path: ["hooks", event, shared, "hooks"], value: hook };
      return { path: ["hooks", event], value: { ...(matcher && { matcher }), hooks: [hook] } };
    });
    return listItems(file, items, (value) => isOurGroup(value) || isOurHook(value));
  }

  return {
    file,
    add: (text) => changeOf(text).add(text),
    remove: (text) => changeOf(text).remove(text),
  };
}

/** Where our hooks stand in a file's text: the event, the group, and the place in the group. */
export function placesOfOurHooks(text: string): [string, number, number][] {
  const { hooks } = Object(valueOf(treeOf(text)));
  return Object.entries(Object(hooks)).flatMap(([event, groups]) =>
    (Array.isArray(groups) ? groups : []).flatMap((group, at): [string, number, number][] => {
      const place = hooksOf(group).findIndex(isOurHook);
      return place < 0 ? [] : [[event, at, place]];
    }),
  );
}
