// Generated histories of 1 KB a message.
import { formats } from "../tests/js/support/formats.mjs";

/** Requests between task writes: mostly few, sometimes many, as in real transcripts. */
const GAPS = [2, 1, 12, 2, 3, 2, 1, 2, 5, 141];
const LINE = 'const value = lookup("key"); // an ordinary line of tool output\n';
const STATUSES = ["completed", "completed", "in_progress", "pending", "pending"];

const filler = (seed, length) =>
  `${seed} ${LINE.repeat(Math.ceil(length / LINE.length))}`.slice(0, length);

/** The history, and its length at each request. */
export function generate(formatName, messages) {
  const format = formats[formatName];
  const history = [...format.system(filler(0, 1000)), ...format.user(filler(1, 1000))];
  const requests = [history.length];
  for (let step = 0, writes = 0, nextWrite = 0; history.length < messages; step++) {
    const id = `call_${String(step).padStart(24, "0")}`;
    let call = {
      id,
      name: "Bash",
      input: { command: filler(step, 300) },
      output: filler(step, 1400),
    };
    if (step === nextWrite) {
      const todos = STATUSES.map((status, at) => ({
        content: `Finish part ${writes + at} of the work`,
        status,
      }));
      call = { id, name: "TodoWrite", input: { todos }, output: filler(step, 1400) };
      nextWrite += GAPS[writes++ % GAPS.length];
    }
    history.push(...format.ask([call]), ...format.answer([call]));
    requests.push(history.length);
  }
  // As if read from a store: flat strings, and nothing shared.
  return {
    history: formatName === "langchain" ? history : JSON.parse(JSON.stringify(history)),
    requests,
  };
}
