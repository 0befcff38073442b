// The lines that the person reads in their coding agent.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { quote } from "shell-quote";
import which from "which";
import { printable } from "../../cli/printable.js";
import { isInside } from "../../node/paths.js";
import { commandFile, isCommandOurs } from "../install/launcher.js";
import { installedPackage } from "../places.js";
import { isJapanese } from "./language.js";
import type { Raised } from "./repeats.js";
import type { Shown } from "./shown.js";

const CLI = fileURLToPath(new URL("../../cli/main.js", import.meta.url));

/** The shortest command that works when pasted, although npx leaves none on PATH. */
export function command(...args: string[]): string {
  return [program(), quote(args)].join(" ");
}

function program(): string {
  const found = which.sync("shouldertap", { nothrow: true });
  if (found && !found.includes("node_modules")) return "shouldertap";
  if (isCommandOurs()) return shellPath(commandFile());
  // Unlike `node`, the launcher is there whatever the agent's shell has on PATH.
  const launcher = join(installedPackage(), "launcher", "run.sh");
  const canLaunch = process.platform !== "win32" && existsSync(launcher);
  return canLaunch ? `sh ${shellPath(launcher)}` : `node ${shellPath(CLI)}`;
}

/** A shell expands `~` only outside quotes, and Windows does not at all. */
function shellPath(path: string): string {
  const below = relative(homedir(), path);
  const isPlain = isInside(homedir(), path) && /^[\w./-]+$/.test(below);
  return isPlain ? `~/${below}` : quote([path]);
}

function fileTitle(file: string, workTree: string): string {
  if (isInside(workTree, file)) return relative(workTree, file);
  return isInside(homedir(), file) ? join("~", relative(homedir(), file)) : file;
}

/** Only a rule that `learn` found has a count of conversations. One with an id is a hint's. */
export function howOften({ known, conversations: count }: Omit<Raised, "hint">): string {
  if (isJapanese(known.rule)) return known.id ? "また伝えました" : `${count} 件の会話で伝えました`;
  return `You have said this ${known.id ? "again" : `in ${count} conversations`}`;
}

/** In each agent, a message that starts with `!` is run as a command. */
export function hintLine(raised: Raised, { rule, files, workTree }: Shown): string {
  const { conflict, rule: hasRule } = raised.hint;
  const names = files.map((file) => fileTitle(file, workTree));
  const save = `\`!${command("save")}${hasRule ? "" : " '…'"}\``;
  const parts = isJapanese(rule)
    ? [
        `${howOften(raised)}:「${rule}」`,
        conflict ? `既存の「${conflict.line}」とは食い違います。` : "",
        `${save} で ${names.join("、")} に保存します。不要なら save を never に替えてください。`,
      ]
    : [
        `${howOften(raised)}: “${rule}” `,
        conflict ? `It disagrees with “${conflict.line}” ` : "",
        `${save} adds it to ${new Intl.ListFormat("en").format(names)}; \`never\` in place of \`save\` declines it.`,
      ];
  return printable(`shouldertap: ${parts.join("")}`);
}

export function newConversationsLine(count: number): string {
  const { LC_ALL, LC_MESSAGES, LANG } = process.env;
  return printable(
    (LC_ALL || LC_MESSAGES || LANG)?.startsWith("ja")
      ? `shouldertap: 新しい会話が ${count} 件あります。\`${command("learn")}\` で、繰り返し伝えているルールを探せます。`
      : `shouldertap: ${count} conversations are new here. \`${command("learn")}\` looks in them for rules that you keep repeating.`,
  );
}

/** `rules` are those of the checks that are off. They choose the language, and are not shown. */
export function checksOffLine(rules: string[]): string {
  const allow = command("audit", "--allow");
  const [count, them] =
    rules.length === 1 ? ["1 check is", "it"] : [`${rules.length} checks are`, "them"];
  return printable(
    rules.some(isJapanese)
      ? `shouldertap: 追加または変更されたチェックが ${rules.length} 件あり、オフになっています。\`${allow}\` で内容を表示してオンにできます。`
      : `shouldertap: ${count} new or changed, and off. \`${allow}\` shows ${them} and turns ${them} on.`,
  );
}
