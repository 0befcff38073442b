// The sessions of opencode 2, and their reminders.
import { type Checks, joined } from "../../../../runtime/in-process/checks.js";
import { continuationOf, type Request, Session } from "../../../../runtime/in-process/session.js";
import { isAnyCheckOn } from "../../../../runtime/places.js";
import { checksFor } from "../checks.js";
import { HOST } from "../hints.js";
import type { Message, ModelRequest, Part, Service } from "./api.js";
import { show, type Shown, withReminders } from "./messages.js";

/** A main agent's session, while it works on a turn. */
interface Working {
  session: Session;
  /** Its latest request. */
  request?: Request<Shown>;
  /** The id of the compaction that the history starts from, looked up for each first message. */
  start?: { first: string | undefined; compaction: string | undefined };
}

const TASK_TOOL = /todo|task/i;

/**
 * The steps of a history, each message with the id of its step. Only the task calls keep their
 * content. The rest tell how long the agent has ignored its reminders.
 */
function outlineOf(messages: Message[]): Message[] {
  const bare = ({ type, id, name }: Part): Part =>
    name ? { type, id, name } : { type, text: "…" };
  let step: string | undefined;
  return messages.map(({ id, role, content }) => ({
    id: (step = id ?? step),
    role,
    content: content.map((part) => (TASK_TOOL.test(part.name ?? "") ? part : bare(part))),
  }));
}

export class Sessions {
  /** `null` marks a sub-agent's session. */
  readonly #working = new Map<string, Working | null>();

  readonly checks: Checks<string>;

  constructor(private readonly service: Service) {
    this.checks = checksFor(async (sessionID) => {
      const { parentID, location } = await service.session.get({ sessionID });
      return { parentID, folder: location.directory };
    });
  }

  /** The messages to send. */
  async request({ sessionID, messages, model, tools }: ModelRequest): Promise<Message[]> {
    const working = await this.#workOn(sessionID);
    if (!working) return messages;
    const first = messages[0]?.id;
    if (!working.start || working.start.first !== first) {
      const stored = await this.service.session.context({ sessionID });
      const compaction = stored.findLast(
        (it) => it.type === "compaction" && it.status === "completed",
      );
      working.start = { first, compaction: compaction?.id };
    }
    const shown = messages.flatMap(show);
    const request = (working.request = {
      messages: shown,
      model: model.id,
      tools: Object.keys(tools),
      start: first ?? "",
      ...this.#afterCompaction(sessionID, working.start.compaction, shown),
    });
    const outgoing = await working.session.request(request);
    return outgoing === shown ? messages : withReminders(messages, outgoing);
  }

  /** opencode shows a plugin nothing from before a compaction, so an outline is kept. */
  async compacting({ sessionID, messages }: ModelRequest): Promise<void> {
    if (!(await this.#workOn(sessionID))) return;
    const earlier = await this.#outlineBefore(sessionID, messages[0]?.id ?? "");
    const outline = [...earlier, ...outlineOf(messages)];
    // The storage takes plain JSON only.
    await this.service.storage.set(sessionID, JSON.parse(JSON.stringify(outline)));
  }

  /** Sends an agent on that has stopped too soon, once in a turn. */
  async sendOn(sessionID: string, guardsTasks: boolean): Promise<void> {
    if ((!guardsTasks && !isAnyCheckOn()) || !(await this.#workOn(sessionID))) return;
    const stored = await this.service.session.context({ sessionID });
    const turn = stored.slice(stored.findLastIndex(({ type }) => type === "user") + 1);
    const last = turn.findLast(({ type }) => type === "assistant");
    if (last?.finish !== "stop") return;
    const again = turn.some(({ metadata }) => metadata?.shouldertap);
    const content = last.content ?? [];
    const words = content.flatMap(({ type, text }) => (type === "text" && text) || []);
    const text = joined(
      await this.checks.stop(sessionID, words.join("\n"), again),
      // The plan agent may not change files, so it is meant to stop with its tasks open.
      guardsTasks && !again && last.agent !== "plan"
        ? await this.#openTasks(sessionID, content)
        : undefined,
    );
    if (text)
      await this.service.session.synthetic({ sessionID, text, metadata: { shouldertap: true } });
  }

  /** The service outlives its sessions. The next request works out the same reminders again. */
  forget(id: string): void {
    this.#working.get(id)?.session.reset();
    this.#working.delete(id);
  }

  dispose(): void {
    for (const id of this.#working.keys()) this.forget(id);
  }

  async #openTasks(sessionID: string, content: Part[]): Promise<string | undefined> {
    const request = this.#working.get(sessionID)?.request;
    if (!request) return undefined;
    const earlier = (await request.compaction?.earlier()) ?? [];
    const reply = show({ role: "assistant", content });
    return continuationOf(HOST, [...earlier, ...request.messages, ...reply], request.tools);
  }

  async #workOn(sessionID: string): Promise<Working | null> {
    if (!this.#working.has(sessionID)) {
      const { parentID } = await this.service.session.get({ sessionID });
      this.#working.set(sessionID, parentID ? null : { session: new Session(HOST) });
    }
    return this.#working.get(sessionID) ?? null;
  }

  #afterCompaction(sessionID: string, id: string | undefined, shown: Shown[]) {
    if (id === undefined) return {};
    const idOf = (message?: Shown) => message?.source?.message.id ?? "";
    const reply = shown.findIndex((it) => it.role === "assistant" && idOf(it) > id);
    const firstRequest = reply < 0 ? shown.length : reply;
    const earlier = async () => (await this.#outlineBefore(sessionID, id)).flatMap(show);
    // The person may undo the first prompt after the compaction, and write another.
    return {
      start: `${id} ${idOf(shown[firstRequest - 1])}`,
      compaction: { earlier, firstRequest },
    };
  }

  /** Later steps may have been undone. A fork starts with those of the session that it came from. */
  async #outlineBefore(sessionID: string, id: string): Promise<Message[]> {
    const kept = (await this.service.storage.get(sessionID)) as Message[] | undefined;
    if (kept) return kept.filter((message) => (message.id ?? "") < id);
    const { fork } = await this.service.session
      .get({ sessionID })
      .catch(() => ({ fork: undefined }));
    return fork ? this.#outlineBefore(fork.sessionID, id) : [];
  }
}
