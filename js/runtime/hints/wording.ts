// The lines that the person reads in their coding agent.
import { quote } from "shell-quote";
import which from "which";
import { printable } from "../../cli/printable.js";
import type { HintRecord } from "../../companion/types.js";
import { isJapanese } from "./language.js";
import { CLI } from "./learning.js";

/** A command that works when pasted, although an install through npx leaves none on PATH. */
export function command(...args: string[]): string {
  const found = which.sync("shouldertap", { nothrow: true });
  return quote([
    ...(found && !found.includes("node_modules") ? ["shouldertap"] : ["node", CLI]),
    ...args,
  ]);
}

export function hintLine({ id, content, rule }: HintRecord, host: string): string {
  const accept = command("hint", "--host", host, "--accept", id) + (rule ? "" : " --rule '…'");
  const advice = isJapanese(content)
    ? `保存するにはプロジェクトのフォルダで \`${accept}\` を実行します。不要なら --accept を --dismiss に替えてください。`
    : `To save it, run \`${accept}\` in the project's folder; to decline, use --dismiss for --accept.`;
  return printable(`shouldertap: ${content} | ${advice}`);
}

export function newConversationsLine(count: number): string {
  const { LC_ALL, LC_MESSAGES, LANG } = process.env;
  return printable(
    (LC_ALL || LC_MESSAGES || LANG)?.startsWith("ja")
      ? `shouldertap: 新しい会話が ${count} 件あります。\`${command("learn")}\` で、繰り返し伝えているルールを探せます。`
      : `shouldertap: ${count} conversations are new here. \`${command("learn")}\` looks in them for rules that you keep repeating.`,
  );
}
