/** The history as one server gets it. The same history always gives the same bytes. */

import type { Message, Reply, Sent } from "./model.js";

/**
 * Stands in for a reply that was empty or never came. Some servers refuse an empty reply, and some
 * chat templates refuse roles that do not alternate. Either would do so for the rest of the chat.
 */
const NO_REPLY = "(no reply)";

/** What goes out for the message at `at`: that message, after a missing reply's stand-in. */
export function outgoing(messages: Message[], at: number, baseUrl: string | undefined): Sent[] {
  const message = messages[at] as Message;
  if (message.role === "assistant") return [sentReply(message, baseUrl)];
  const before = messages[at - 1]?.role;
  const lacksReply = message.role === "user" && (before === "user" || before === "tool");
  return lacksReply ? [{ role: "assistant", content: NO_REPLY }, message] : [message];
}

function sentReply(reply: Reply, baseUrl: string | undefined): Sent {
  const { role, content, tool_calls: calls, reasoning } = reply;
  const own = reasoning?.baseUrl === baseUrl ? reasoning : undefined;
  return {
    role,
    content: content || (calls ? "" : NO_REPLY),
    ...own?.ofReply,
    tool_calls: calls?.map((call, at) => ({
      ...call,
      function: { ...call.function, arguments: asJson(call.function.arguments) },
      ...own?.ofCalls[at],
    })),
  };
}

/** Some servers refuse arguments that are not JSON. The call's result has told the model of them. */
function asJson(input: string): string {
  try {
    JSON.parse(input);
    return input;
  } catch {
    return "{}";
  }
}
