// npm run test:agents -- --record: plays the story with a recorder in our hooks' place, and
// writes what the real programs sent to tests/js/hosts/recorded.
import { copyFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { claudeCode } from "./drivers/claude-code.mjs";
import { codex } from "./drivers/codex.mjs";
import { gemini } from "./drivers/gemini.mjs";
import { qwen } from "./drivers/qwen.mjs";
import "./record-in-process.mjs";
import { installedCli } from "./support/checks.mjs";
import { playStory } from "./support/story.mjs";

for (const driver of [claudeCode, codex, gemini, qwen]) {
  test(`${driver.title} is recorded`, async (context) => {
    async function afterInstall(home) {
      copyFileSync(new URL("support/recorder.mjs", import.meta.url), installedCli(home));
      await driver.afterInstall?.(home);
    }
    const { home } = await playStory(context, { ...driver, afterInstall }, { installed: true });
    const file = new URL(`../js/hosts/recorded/${driver.name}.jsonl`, import.meta.url);
    writeFileSync(file, home.read("recorded.jsonl"));
  });
}
