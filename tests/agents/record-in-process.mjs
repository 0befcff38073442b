// Records what pi and opencode hand to an extension during the story, beside what they have stored.
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { opencode } from "./drivers/opencode.mjs";
import { pi } from "./drivers/pi.mjs";
import { playStory } from "./support/story.mjs";

const NOTE = `import { appendFileSync } from "node:fs";
const note = (call) => appendFileSync(process.env.HOME + "/recorded.jsonl", JSON.stringify(call) + "\\n");
`;
const PI = `${NOTE}
export default (pi) => pi.on("context_with_system", ({ messages }, { sessionManager }) => {
  note({ pid: process.pid, messages, stored: sessionManager.getBranch() });
});
`;
const OPENCODE = `${NOTE}
let isSummariser = false;
export const recorder = async ({ client }) => ({
  "experimental.session.compacting": async () => void (isSummariser = true),
  "experimental.chat.messages.transform": async (_, { messages }) => {
    const { data } = await client.session.messages({ path: { id: messages[0].info.sessionID } });
    note({ pid: process.pid, isSummariser, messages, stored: data });
    isSummariser = false;
  },
});
`;
const BULK = ["usage", "tokens", "path", "sections", "toolsAdded", "systemMessage", "details"];

/** Each message stands once, on a line of its own. A call names its messages by line, from 0. */
function condense(home) {
  const lines = [];
  const shorten = (key, value) => (BULK.includes(key) ? undefined : value);
  const lineOf = (message) => {
    const line = JSON.stringify(message, shorten).replaceAll(home.dir, "$HOME");
    return lines.includes(line) ? lines.indexOf(line) : lines.push(line) - 1;
  };
  const calls = home.read("recorded.jsonl").trim().split("\n").map(JSON.parse);
  const short = calls.map(({ pid, isSummariser, messages, stored }, at) => ({
    isResumed: at > 0 && pid !== calls[at - 1].pid,
    isSummariser,
    messages: messages.map(lineOf),
    stored: stored.map(lineOf),
  }));
  return `${[...lines, JSON.stringify(short)].join("\n")}\n`;
}

// pi needs our task tools. It runs the recorder first, so no reminder is recorded.
for (const [driver, file, source, installed] of [
  [pi, ".pi/agent/extensions/recorder.js", PI, true],
  [opencode, ".config/opencode/plugins/recorder.js", OPENCODE, false],
]) {
  test(`${driver.title} is recorded`, async (context) => {
    const setUp = (home, url) => (driver.setUp(home, url), home.write(file, source));
    const { home } = await playStory(context, { ...driver, setUp }, { installed });
    const recorded = new URL(`../js/hosts/recorded/${driver.name}.jsonl`, import.meta.url);
    writeFileSync(recorded, condense(home));
  });
}
