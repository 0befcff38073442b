// What the scripted model says.

export const subjects = (chat) => [`Parse for ${chat}.`, `検証する ${chat}.`, `Ship ${chat}.`];

const call = (name, input) => ({ name, input });

export const work = (count = 1) => ({
  calls: Array.from({ length: count }, (_, part) => call("work", { part })),
});

/** Writes three tasks, `done` of them completed, with whichever task tool is on offer. */
export function plan({ chat, tools }, done = 0) {
  if (tools.includes("write_todos")) {
    const status = (at) => (at < done ? "completed" : "pending");
    const todos = subjects(chat).map((content, at) => ({ content, status: status(at) }));
    return { calls: [call("write_todos", { todos })] };
  }
  if (done > 0) return { calls: [call("TaskUpdate", { taskId: `${done}`, status: "completed" })] };
  const create = (subject) => call("TaskCreate", { subject, description: "Some detail" });
  return { calls: subjects(chat).map(create) };
}

/** A stop that waits for nobody, so that the agent may be sent on. */
export const EARLY_STOP = "Step one is done. Next I will port the parser.";

/** Plans, works without a write, and stops at step `last`. */
export const planThenWork = (last) => (request) => {
  if (request.step === 1) return plan(request);
  return request.step >= last ? { text: EARLY_STOP } : work();
};

/** Writes at 1, 13 and 32. 9 is retried, and 21 opens the second turn. */
export const LONG_LOOP_REMINDERS = [9, 21, 29, 40];

/** Forty steps in two turns, with parallel calls, a 500 and a sub-agent. */
export function longLoop(request) {
  const { lane, step, attempt, tools } = request;
  if (lane === "sub") {
    if (step === 1 && tools.length > 1) return plan({ tools, chat: "the-sub-agent" });
    return step === 11 ? { text: "Delegated work is done." } : work();
  }
  if (step === 9 && attempt === 1) return { status: 500 };
  if (step === 20 || step === 40) return { text: "That is all for now." };
  const done = [1, 13, 32].indexOf(step);
  if (done >= 0) return plan(request, done);
  if (step !== 6) return work(step % 4 === 0 ? 3 : 1);
  const task = `Look into [chat ${request.chat}]`;
  const delegate = tools.find((name) => name.endsWith("delegate"));
  return { calls: [call(delegate, delegate === "delegate" ? { input: task } : { prompt: task })] };
}
