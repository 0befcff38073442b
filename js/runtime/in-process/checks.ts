// Checks in an agent that runs us in its own process.
import type { AgentName } from "../../agents/agent.js";
import type { AgentEvent, Call, Result } from "../../history/events.js";
import { judge } from "../checks.js";
import { isAnyCheckOn } from "../places.js";
import { guarded } from "./guard.js";

/** Where a session belongs. A sub-agent's has the main agent's `conversation`. */
export interface Place {
  conversation: string;
  folder: string;
  agent?: string | undefined;
}

/**
 * No method rejects, since pi and opencode refuse a call whose hook fails. Each one looks anew
 * whether a check is on, so turning one on takes no restart.
 */
export class Checks<Session> {
  constructor(
    private readonly host: AgentName,
    private readonly placeOf: (session: Session) => Place | Promise<Place>,
    /** The folder in which a call runs, where its input can name one. */
    private readonly cwdOf: (folder: string, call: Call) => string | undefined = (folder) => folder,
  ) {}

  /** Checks do not read the person's words, so they are not handed on. */
  async prompt(session: Session): Promise<void> {
    await this.#judge(session, { type: "prompt", text: "" });
  }

  /** The text to refuse the call with. `reply` tells a retry from an equal call in one reply. */
  async pause(session: Session, call: Call, reply: string): Promise<string | undefined> {
    const verdict = await this.#judge(session, { type: "call", ...call, reply });
    return verdict?.pause ? verdict.text : undefined;
  }

  /** The note to append to a result. Put first, its tag would mark the call as paused. */
  async note(session: Session, result: Result): Promise<string | undefined> {
    const verdict = await this.#judge(session, { type: "result", ...result });
    return verdict && `\n\n${verdict.text}`;
  }

  /** The text that sends the agent on, unless it has been sent on in this turn: `again`. */
  async stop(session: Session, text: string, again: boolean): Promise<string | undefined> {
    const verdict = await this.#judge(session, { type: "stop", text, again });
    return again ? undefined : verdict?.text;
  }

  #judge(session: Session, event: AgentEvent) {
    return guarded(this.host, async () => {
      if (!isAnyCheckOn()) return undefined;
      const { conversation, folder, agent } = await this.placeOf(session);
      // A sub-agent's prompt is not the person's.
      if (agent && event.type === "prompt") return undefined;
      const cwd = "name" in event ? this.cwdOf(folder, event) : folder;
      return judge(this.host, conversation, folder, [{ ...event, cwd, ...(agent && { agent }) }]);
    })();
  }
}

/** One message for all the reasons to go on, or "" if there is none. */
export const joined = (...reasons: (string | undefined)[]) => reasons.filter(Boolean).join("\n\n");
