// A scripted stand-in for a model, so that the example runs with no server. It decides nothing:
// it plans, works for a while without touching its list, and tidies up when it sees a reminder.

const FILES = ["cart", "price", "tax", "coupon", "invoice", "refund", "receipt", "ledger"];

export function scriptedAgent() {
  let step = 0;
  let isReminded = false;
  const calling = (...calls) => ({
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
      return calling(
        ["TaskCreate", { subject: "Find every use of float prices" }],
        ["TaskCreate", { subject: "Convert them to cents" }],
      );
    }
    isReminded = messages.at(-1).content.includes("<system-reminder>");
    if (!isReminded) return calling(["ReadFile", { path: `src/${FILES[step % FILES.length]}.ts` }]);
    return calling(...["1", "2"].map((taskId) => ["TaskUpdate", { taskId, status: "completed" }]));
  };
}

export const scriptedHints = () =>
  [
    "HINT: Keeping money in whole cents keeps coming up; worth noting for the project?",
    "RULE: Store money as integer cents, never as floats.",
    "QUOTE: money is stored as integer cents",
  ].join("\n");
