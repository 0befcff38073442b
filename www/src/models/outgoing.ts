/** A stored message as one server gets it. The same message always gives the same bytes. */

import type { Message } from "./model.js";

export function outgoing(message: Message, baseUrl: string): object {
  if (message.role !== "assistant") return message;
  const { role, content, tool_calls: calls, reasoning } = message;
  const own = reasoning?.baseUrl === baseUrl ? reasoning : undefined;
  return {
    role,
    // Some servers refuse an empty reply, and would do so for the rest of the chat.
    content: content || (calls ? "" : "(no reply)"),
    ...own?.ofReply,
    tool_calls: calls?.map((call, at) => ({
      ...call,
      function: { ...call.function, arguments: asJson(call.function.arguments) },
      ...own?.ofCalls[at],
    })),
  };
}

/** The same goes for arguments that are not JSON. The call's result has told the model so. */
function asJson(input: string): string {
  try {
    JSON.parse(input);
    return input;
  } catch {
    return "{}";
  }
}
