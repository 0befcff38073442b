/** Reading what an agent's own settings say about its memory files. */

import { join } from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import { readText } from "../node/files.js";
import { isFile } from "../node/paths.js";

export function settingsIn(
  path: string,
  parse: (text: string) => unknown,
): Record<string, unknown> {
  try {
    return Object(isFile(path) ? parse(readText(path)?.trim() ?? "") : {});
  } catch {
    // Another program's settings are not ours to complain about.
    return {};
  }
}

export const fileNames = (setting: unknown) =>
  [setting].flat().filter((it): it is string => typeof it === "string" && /^[\w.-]+\.md$/.test(it));

/** The memory files of Gemini CLI or Qwen Code. The first of `folders` to rename them wins. */
export function contextFiles(folders: string[], usual: [string, ...string[]]) {
  const [starts = usual[0], ...others] =
    folders
      .map((folder) => settingsIn(join(folder, "settings.json"), parseJsonc).context)
      .map((context) => fileNames((context as { fileName?: unknown } | undefined)?.fileName))
      .find((names) => names.length > 0) ?? usual;
  return { starts, files: [[starts, ...others]], global: [[starts, ...others]] };
}
