// Past conversations in which the person repeats a rule, and a scripted judge of them.
export const RULE = "Use pnpm, never npm.";
/** A request that says the rule again, in words that no past conversation has. */
export const SAID_AGAIN = "Add lodash and use pnpm instead of npm.";

/** Writes `count` of them, as Claude Code's transcripts of the home's project. */
export function writeConversations(home, count) {
  for (let at = 1; at <= count; at++) {
    const record = {
      type: "user",
      uuid: `message-${at}`,
      sessionId: `past-${at}`,
      cwd: home.project,
      timestamp: new Date(Date.UTC(2026, 0, at)).toISOString(),
      message: {
        role: "user",
        content: `Always use pnpm in this repo, not npm. See ticket ${at}.`,
      },
    };
    const folder = `.claude/projects/${home.project.replace(/\W/g, "-")}`;
    home.write(`${folder}/past-${at}.jsonl`, `${JSON.stringify(record)}\n`);
  }
}

/** The answer to a prompt of `learn`. */
export function ruleFinder(prompt, rule) {
  const numbers = [...prompt.matchAll(/\[(\d+)\] [^[]*?pnpm/g)].map(([, number]) => number);
  return `RULE: ${rule}\nSAID: ${numbers.join(", ")}`;
}
