import type { Learner } from "../learn/learner.js";
import type { Plan } from "../learn/types.js";
import type { LearnArguments } from "./learn-arguments.js";
import type { Choice } from "./learn-models.js";
import { count } from "./figures.js";
import type { Terminal } from "./terminal.js";
import { printable } from "./printable.js";

export function printPrompts(learner: Learner, { prompts }: Plan): void {
  for (let part = 0; part < prompts; part++) {
    console.log(learner.prompt(part).split("\n").map(printable).join("\n"));
  }
}

export const sizeOf = ({ tokens, prompts }: Plan) =>
  `about ${count(Number(tokens.toPrecision(2)), "token")} in ${count(prompts, "prompt")}`;

/** Says what would be sent and where, and tells whether the person agrees. */
export async function agrees(
  learner: Learner,
  plan: Plan,
  { title }: Choice,
  { yes, json }: LearnArguments,
  terminal: Terminal,
): Promise<boolean> {
  const tell = json
    ? (line: string) => terminal.tell(line)
    : (line: string) => console.log(printable(line));
  tell("A model can pick out the rules in what you told your agent.");
  const excerpts = `${count(plan.passages, "excerpt")} from ${count(plan.conversations, "conversation")}`;
  tell(`  Sends: ${excerpts} and project memory, secrets masked`);
  tell(`  Size:  ${sizeOf(plan)}`);
  tell(`  To:    ${title}`);
  if (yes) return true;
  while (!json) {
    const question = "Send it? [y]es, [n]o, or [v]iew it first: ";
    const answer = await terminal.choose(question, ["yes", "no", "view"], "no");
    if (answer === "no" || answer === "yes") return answer === "yes";
    if (answer === undefined) break;
    printPrompts(learner, plan);
  }
  tell("Nothing was sent. To agree without being asked, add --yes.");
  return false;
}

/** Asks the model about each part in turn, and calls `keep` as soon as an answer is in. */
export async function judgeAll(
  learner: Learner,
  { prompts }: Plan,
  { model }: Choice,
  { seconds, keep }: { seconds: number; keep: () => void },
  terminal: Terminal,
): Promise<void> {
  terminal.rest();
  for (let part = 0; part < prompts; part++) {
    terminal.signal.throwIfAborted();
    const doing = `Waiting for the answer to prompt ${part + 1} of ${prompts}`;
    if (process.stderr.isTTY) terminal.progress(doing);
    else terminal.tell(doing);
    let waited = 0;
    const clock = setInterval(() => terminal.progress(`${doing} (${++waited} s)`), 1000);
    const timeout = AbortSignal.timeout(seconds * 1000);
    try {
      const isRead = await learner.judge(part, model, AbortSignal.any([terminal.signal, timeout]));
      if (isRead) keep();
      else terminal.tell(`Answer ${part + 1} was no list of rules. The next run asks again.`);
    } catch (error) {
      if (!timeout.aborted) throw error;
      throw new Error("the model did not answer in time; see --timeout", { cause: error });
    } finally {
      clearInterval(clock);
      terminal.progress("");
    }
  }
}
