// The providers' own clients export no tools, so these take every call that the other files know.
import { test } from "node:test";
import OpenAI from "openai";
import { shouldertap } from "shouldertap/fetch";
import { clientOf } from "../hosts/anthropic.mjs";
import { MODELS, PNG_URL } from "../hosts/common.mjs";
import { PROMPT, provePlacement } from "./prove.mjs";
import * as replies from "./replies.mjs";

const tools = ["work", "write_todos"].map((name) => ({ type: "function", name }));

const outputs = {
  apply_patch_call: { status: "completed", output: "Deleted." },
  computer_call: { output: { type: "computer_screenshot", image_url: PNG_URL } },
  custom_tool_call: { output: "a.txt" },
  function_call: { output: '{"done":true}' },
  local_shell_call: { output: '{"output":"a.txt"}' },
  shell_call: { output: [{ stdout: "", stderr: "", outcome: { type: "exit", exit_code: 0 } }] },
  tool_search_call: { type: "tool_search_output", execution: "client", tools: [] },
};

/** With `isHeld`, the server holds the history and a request shows only the results. */
const responses = (isHeld) => async (url, options) => {
  const fetch = shouldertap({ key: "a", ...options });
  const client = new OpenAI({ baseURL: `${url}/v1`, apiKey: "test", fetch });
  let next = { input: [{ role: "user", content: PROMPT }] };
  for (;;) {
    const { id, output } = await client.responses.create({ model: "gpt-5.6", tools, ...next });
    const results = output
      .filter(({ type }) => type in outputs)
      .map(({ type, call_id, caller }) => ({
        type: `${type}_output`,
        call_id,
        caller,
        ...outputs[type],
      }));
    if (results.length === 0) return;
    next = isHeld
      ? { input: results, previous_response_id: id }
      : { input: [...next.input, ...output, ...results] };
  }
};

const messages =
  (isHeld, content = "Done.") =>
  async (url, options) => {
    const client = clientOf(url, shouldertap({ key: "a", ...options }));
    const first = { tools, messages: [{ role: "user", content: PROMPT }] };
    let next = { ...first, ...(isHeld && { thread: { type: "create" } }) };
    for (;;) {
      const reply = await client.beta.messages.create({
        model: MODELS.anthropic,
        max_tokens: 9,
        ...next,
      });
      const results = reply.content
        .filter(({ type }) => type === "tool_use")
        .map(({ id }) => ({
          type: "tool_result",
          tool_use_id: id,
          content: id === "built_in" ? content : "Done.",
        }));
      if (results.length === 0) return;
      const answer = { role: "user", content: results };
      next = isHeld
        ? { messages: [answer], thread: { type: "continue", previous_message_id: reply.id } }
        : {
            tools,
            messages: [...next.messages, { role: "assistant", content: reply.content }, answer],
          };
    }
  };

const { anthropicProgram, finishedSearch } = replies;

for (const isHeld of [false, true]) {
  const how = isHeld ? ", history on the server" : "";
  for (const [name, found] of Object.entries(replies.openai)) {
    // Without the reply, it is the result that shows that it came from a program.
    const expected = isHeld && found.heldFor ? { ...found, heldFor: "no-place" } : found;
    test(`openai ${name}${how}`, (t) => provePlacement(t, expected, responses(isHeld)));
  }
  const cases = { ...replies.anthropic, anthropicProgram, finishedSearch };
  for (const [name, { heldFor, ...script }] of Object.entries(cases)) {
    // The request does not show the reply, so it is the adapter that asks to wait.
    const expected = { ...script, heldFor: heldFor && (isHeld ? "hold" : heldFor) };
    test(`@anthropic-ai/sdk ${name}${how}`, (t) => provePlacement(t, expected, messages(isHeld)));
  }
}

for (const type of ["tool_reference", "search_result"]) {
  test(`@anthropic-ai/sdk: a ${type} is not mixed with text`, (t) =>
    provePlacement(t, replies.anthropic.bash, (url, { reminders, onEvent }) => {
      const options = {
        onEvent,
        reminders: reminders && { ...reminders, placement: "inside-result" },
      };
      return messages(false, [{ type }])(url, options);
    }));
}
