// The `model.js` of the README's example: a scripted model, which fails unless it is reminded.
import assert from "node:assert/strict";
import { scriptedAgent } from "../../../examples/scripted-model.mjs";

const agent = scriptedAgent();
let requests = 0;

export function askModel(messages) {
  assert.ok(++requests < 20, "no reminder came");
  return agent(messages);
}

export const runTool = ({ id }) => ({ role: "tool", tool_call_id: id, content: "ok" });
