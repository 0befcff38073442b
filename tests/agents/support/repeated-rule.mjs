// Past conversations in which the person repeats a rule, and a scripted judge of them.
import { once } from "node:events";
import { stripVTControlCharacters } from "node:util";
import { quote } from "shell-quote";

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

/** Runs a program on a terminal until it ends or has shown `awaited`. Gives what it showed. */
async function onTerminal(home, words, awaited, signal) {
  const line = `stty cols 250 rows 50; exec ${quote(words)}`;
  const args =
    process.platform === "darwin" ? ["/dev/null", "sh", "-c", line] : ["-c", line, "/dev/null"];
  const child = home.spawn("script", ["-q", ...args], { TERM: "xterm-256color" });
  signal?.addEventListener("abort", () => child.kill());
  let printed = "";
  child.stdout.setEncoding("utf8").on("data", (text) => {
    printed += text;
    if (awaited?.test(stripVTControlCharacters(printed))) child.kill();
  });
  await once(child, "close");
  return stripVTControlCharacters(printed);
}

/** A scripted run. Gemini CLI and Qwen Code get a terminal, so that only their flag can tell. */
export const sayInScript = (driver, home, prompt) =>
  ["gemini", "qwen"].includes(driver.name)
    ? onTerminal(home, [driver.name, "--yolo", "-p", prompt])
    : driver.say(home, prompt, {});

/** One turn on the agent's own screen, until that shows a hint. */
export function sayOnScreen(driver, home, prompt, signal) {
  if (driver.sayOnScreen) return driver.sayOnScreen(home, prompt);
  const show = (...words) => onTerminal(home, words, /declines/, signal);
  if (driver.name !== "claude-code") return show(driver.name, "-i", prompt);
  home.write(".claude.json", {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [home.env.ANTHROPIC_API_KEY] },
    projects: { [home.project]: { hasTrustDialogAccepted: true } },
  });
  return show("claude", "--permission-mode", "default", prompt);
}
