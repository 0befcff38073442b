/** What a memory file's text says about other files. */

const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})/;
const IMPORT = /(?<!\S)@((?:\\ |[^\s\\#]){1,1000})/g;
/** Agents import any file, but rules are in prose, and `@.env` must not reach a model. */
const PROSE = /(?:\.(?:mdc?|mdx|markdown|txt|rst)|(?:^|\/)README)$/i;

/** The paths that `text` imports with `@path`. As in the agents, code holds no imports. */
export function importsOf(text: string): string[] {
  if (!text.includes("@")) return [];
  const paths: string[] = [];
  let fence: string | undefined;
  for (const line of text.split(/\r\n?|\n/)) {
    const mark = FENCE.exec(line.slice(0, 200))?.[1];
    if (fence) {
      if (mark?.startsWith(fence)) fence = undefined;
    } else if (mark) {
      fence = mark;
    } else {
      for (const [, path = ""] of line.replace(/`[^`]+`/g, "``").matchAll(IMPORT)) {
        paths.push(path.replaceAll("\\ ", " ").replace(/[.,;:)、。]{1,3}$/, ""));
      }
    }
  }
  return paths.filter((path) => PROSE.test(path));
}

/** Where symbolic links are off, git writes the link's target as the whole of a plain file. */
export function checkedOutLink(text: string): string | undefined {
  const path = text.trim();
  const isPath = path.length < 1000 && /^[\p{L}\p{N}_./\\-]+$/u.test(path);
  return isPath && (PROSE.test(path) || /(?:^|\/)\.\w+rules$/.test(path)) ? path : undefined;
}

const HEADER_LINES = 10;
const NOTICES = [
  /\bthis (?:file|document) (?:is|was|has been) (?:auto(?:matically|-)? ?)?generated\b/i,
  /\b(?:do not|don't|never) (?:edit|modify) this file (?:directly|by hand|manually)/i,
  /^[^\p{L}-]*(?:<!--\W*)?(?:code |auto(?:matically|-)? ?)?generated (?:by|from|with|file)\b/iu,
  /<!--.*(?:@generated|auto-?generated|do not edit|自動生成|編集禁止)/i,
  /この(?:ファイル|文書|ドキュメント)は.{0,80}(?:自動生成|自動的に生成|(?:から|よって)生成)/,
];
const BLOCK_START = /<!--.*(?<![a-z])(?:begin|start|開始|ここから)(?![a-z])/i;
const PATH = /[\w.-]+\/[\w./*-]*[\w/*]|[\w.-]+\.(?:mdc?|ya?ml|json|toml|tmpl|j2|txt)\b/g;

/** The line that marks the whole file as generated, and the source that its header names. */
export function generatedNotice(text: string, ownName: string) {
  const lines = text.slice(0, 4000).split(/[\r\n]+/, HEADER_LINES);
  const header = lines.map((line) => line.trim().slice(0, 300));
  // What follows the start of a managed block is about that block alone.
  const blockStart = header.findIndex((line) => BLOCK_START.test(line));
  const at = header
    .slice(0, blockStart < 0 ? undefined : blockStart)
    .findIndex((line) => NOTICES.some((notice) => notice.test(line)));
  const notice = header[at];
  if (notice === undefined) return undefined;
  const near = header.slice(at, at + 3).join(" ");
  const named = /\b(?:from|source|edit)\b:? (.*)/i.exec(near)?.[1] ?? notice;
  const paths = named.replace(/https?:\S+/g, "").match(PATH);
  return { notice, source: paths?.find((path) => path !== ownName) };
}

/** The lines of `text` that say something and stand in none of `others`, each with its number. */
export function linesNotIn(text: string, others: string[]): { line: number; text: string }[] {
  const linesOf = (it: string) => it.split(/\r\n?|\n/).map((line) => line.trim());
  const known = new Set(others.flatMap(linesOf));
  const says = (line: string) => /[\p{L}\p{N}]/u.test(line) && !/^(#+ |@\S+$)/.test(line);
  return linesOf(text).flatMap((it, at) =>
    says(it) && !known.has(it) ? [{ line: at + 1, text: it }] : [],
  );
}
