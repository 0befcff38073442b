// A scripted stand-in for a model, so that the example runs with no server. It makes a task list,
// works and reports without updating the list, and closes its tasks when it sees a reminder.

const FILES = ["cart", "price", "tax"];

export function scriptedAgent() {
  let step = 0;
  let isReminded = false;
  const replyWithCalls = (...calls) => ({
    role: "assistant",
    content: null,
    tool_calls: calls.map(([name, input], at) => ({
      id: `call_${step}_${at}`,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    })),
  });

  return async (messages) => {
    step++;
    if (isReminded) return { role: "assistant", content: "Prices are now whole cents everywhere." };
    if (step === 1) {
      return replyWithCalls(
        ["TaskCreate", { subject: "Find every use of float prices" }],
        ["TaskCreate", { subject: "Convert them to cents" }],
      );
    }
    isReminded = messages.at(-1).content.includes("<system-reminder>");
    const file = FILES[step - 2];
    if (file) return replyWithCalls(["ReadFile", { path: `src/${file}.ts` }]);
    if (!isReminded) return { role: "assistant", content: "I have been through all three files." };
    return replyWithCalls(
      ...["1", "2"].map((taskId) => ["TaskUpdate", { taskId, status: "completed" }]),
    );
  };
}

export const scriptedHints = () =>
  [
    "HINT: Keeping money in whole cents keeps coming up; worth noting for the project?",
    "RULE: Store money as integer cents, never as floats.",
    "QUOTE: money is stored as integer cents",
  ].join("\n");
