// Compiled as an ES module and as CommonJS. The expected errors show that no type became `any`.
import { createTap, type HintMessage, type TapError, type Task } from "shouldertap";
import { shouldertap } from "shouldertap/fetch";
import { Learner } from "shouldertap/learn";
import { openProject } from "shouldertap/node";
import { shouldertap as forPi } from "shouldertap/pi";
import { replay } from "shouldertap/replay";

interface Message {
  role: "user";
  content: string;
}

export async function uses(history: readonly Message[], error: TapError) {
  const tap = createTap({ llm: ({ purpose }) => purpose, reminders: { mode: "sticky" } });
  const sent: Message[] = tap.onPreLlmRequest(history);
  const hints: HintMessage[] = await tap.onSummaryRefreshed("A summary");
  const tasks: Task[] = openProject(".").tasks();
  const tapped: typeof fetch = shouldertap();

  // @ts-expect-error the messages keep their type
  tap.onPreLlmRequest(history) satisfies string[];
  // @ts-expect-error a misspelt option
  shouldertap({ reminder: false });
  // @ts-expect-error the same for an adapter of a framework
  forPi({ reminder: false });
  // @ts-expect-error not a path
  openProject(1);
  // @ts-expect-error not bytes
  await replay(1);
  // @ts-expect-error not a tap
  await Learner.start(1);
  // @ts-expect-error not one of the codes
  error.code = "OTHER";
  return { sent, hints, tasks, tapped };
}

void import("./job.mjs").then(async ({ job }) => {
  console.log(JSON.stringify(await job(createTap, shouldertap)));
});
