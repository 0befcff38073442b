// Task tools for pi, which has none, and the reminders about them.
import { taskTools } from "../../../task-tools.js";
import { guarded } from "../../../runtime/in-process/guard.js";
import { type Request, Session } from "../../../runtime/in-process/session.js";
import type { Entry, Message, Pi, PiContext } from "./api.js";

/** The names that other extensions give to a task list. A second list would confuse the model. */
const TASK_TOOL = /^(todos?|todo_?write|write_todos|update_plan|task_?(create|update|list|get))$/i;

export function addReminders(pi: Pi): void {
  const session = new Session("pi");
  if (!pi.getAllTools().some(({ name }) => TASK_TOOL.test(name))) addTaskTools(pi, session);
  // A change made in `context` would have pi move its system messages, and lose the cache.
  pi.on(
    "context_with_system",
    guarded("pi", async ({ messages }, context) => ({
      messages: await session.request({
        ...requestOf(messages, context),
        model: context.model?.id,
        tools: pi.getActiveTools(),
      }),
    })),
  );
  const reset = guarded("pi", () => session.reset());
  pi.on("session_tree", reset);
  pi.on("session_shutdown", reset);
}

function addTaskTools(pi: Pi, session: Session): void {
  for (const { name, description, parameters } of taskTools) {
    pi.registerTool({
      name,
      label: name,
      description,
      parameters: structuredClone(parameters),
      // A call from inside a script would be missing from the history.
      exposure: "model-only",
      execute: async (id: string, input: unknown) => ({
        content: [{ type: "text", text: session.runTaskTool(name, input, id) }],
      }),
    });
  }
}

function requestOf(messages: Message[], { sessionManager }: PiContext): Request<Message> {
  const summary = messages.find(({ role }) => role === "compactionSummary");
  if (!summary) return { messages, start: "" };
  const time = summary.timestamp ?? 0;
  const reply = messages.findIndex((it) => it.role === "assistant" && (it.timestamp ?? 0) >= time);
  const earlier = () => {
    const branch = sessionManager.getBranch();
    const end = branch.findLastIndex(({ type }) => type === "compaction");
    return messagesOf(branch.slice(0, Math.max(end, 0)));
  };
  const firstRequest = reply < 0 ? messages.length : reply;
  return { messages, start: String(time), compaction: { earlier, firstRequest } };
}

export const messagesOf = (entries: Entry[]) => entries.flatMap(({ message }) => message ?? []);
