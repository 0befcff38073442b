// Every example under docs/your-agent/frameworks runs as it stands, against the loopback server.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { promisify } from "node:util";
import { assertNoRefusal, remindersIn, serve } from "./checks.mjs";
import { EARLY_STOP, plan } from "./server/scripts.mjs";
import { newest } from "./sets.mjs";

const pages = new URL("../../docs/your-agent/frameworks/", import.meta.url);
const register = new URL("register.mjs", import.meta.url).href;

/** Plans if it can, then only reads the list until a reminder comes. */
function script(request) {
  const plans = request.tools.some((name) => ["TaskCreate", "write_todos"].includes(name));
  if (plans && request.step === 1) return plan(request);
  if (!request.tools.includes("TaskList") || request.step > 8) return { text: EARLY_STOP };
  return { calls: [{ name: "TaskList", input: {} }] };
}

for (const page of readdirSync(pages).filter((page) => newest || page !== "mastra.md")) {
  const text = readFileSync(new URL(page, pages), "utf8");
  for (const [at, [, code]] of [...text.matchAll(/^```[jt]s\n(.*?)^```/gms)].entries()) {
    const skip = !newest && code.includes("pi-ai/compat") && "the example is for pi 1";
    test(`${page}, example ${at + 1}`, { skip }, async (t) => {
      const server = await serve(t, script);
      const env = {
        OPENAI_API_KEY: "test",
        OPENAI_BASE_URL: `${server.url}/v1`,
        ANTHROPIC_API_KEY: "test",
        // The AI SDK's base URL includes the version, and the others' does not.
        ANTHROPIC_BASE_URL: server.url + (code.includes("@ai-sdk/") ? "/v1" : ""),
        GEMINI_API_KEY: "test",
        GOOGLE_GEMINI_BASE_URL: server.url,
      };
      const args = ["--import", register, "--input-type=module", "--eval", code];
      await promisify(execFile)(process.execPath, args, { env, timeout: 60_000 });
      assertNoRefusal(server);
      const last = server.requests.at(-1);
      assert.ok(last, "the example reaches the model");
      // With its tasks open, the scripted model is sent on once where the example asks for that.
      const expected = code.includes("untilDone") ? 2 : 1;
      if (last.tools.includes("TaskList")) assert.equal(remindersIn(last).length, expected);
    });
  }
}
