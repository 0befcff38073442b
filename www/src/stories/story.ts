import type { Check, Purpose } from "shouldertap";

export interface Story {
  foundation: string;
  memory: string;
  /** For a line of `memory`. */
  checks: Check[];
  turns: Turn[];
  /** The reply to anything else that the person types. */
  offScript: string;
  /** Replies to the tap's own questions: the first whose `when` is in the prompt. */
  answers: Record<Purpose, { when: string; reply: string }[]>;
}

export interface Turn {
  prompt: string;
  /** One for each request. */
  steps: Step[];
}

export interface Step {
  text?: string;
  /** Task tools really run. The others only give their `result`. */
  calls?: { name: string; input: object; result?: string }[];
}

export const create = (text: string, ...subjects: string[]): Step => ({
  text,
  calls: subjects.map((subject) => ({
    name: "TaskCreate",
    input: { subject, description: subject },
  })),
});

export const update = (changes: Record<number, string>, text = ""): Step => ({
  text,
  calls: Object.entries(changes).map(([taskId, status]) => ({
    name: "TaskUpdate",
    input: { taskId, status },
  })),
});

export const pretend = (name: "read" | "edit" | "bash", target: string, result: string): Step => ({
  calls: [{ name, input: name === "bash" ? { command: target } : { path: target }, result }],
});

export const testsBeforeCommit = (rule: string): Check => ({
  rule,
  when: { run: "git commit" },
  after: { edit: "src/**" },
  needs: { run: "pnpm test" },
});
