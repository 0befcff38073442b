// The sessions of one opencode, and their reminders.
import { type Checks, joined } from "../../../../runtime/in-process/checks.js";
import { type Request, Session, continuationOf } from "../../../../runtime/in-process/session.js";
import { isAnyCheckOn } from "../../../../runtime/places.js";
import { checksFor } from "../checks.js";
import type { Call, Client, Message } from "./api.js";
import { isSummary, show, type Shown, withReminders } from "./messages.js";

const CALL_TIMEOUT_MS = 5000;
const TASK_TOOL = "todowrite";

const matches = (wildcard: string, name: string) =>
  new RegExp(`^${wildcard.replace(/[^\w*]/g, "\\$&").replaceAll("*", ".*")}$`).test(name);

export class Sessions {
  /** `null` marks a sub-agent's session. */
  readonly #known = new Map<string, Session | null>();

  readonly checks: Checks<string>;

  constructor(
    private readonly client: Client,
    folder: string,
  ) {
    this.checks = checksFor(async (id) => {
      const { parentID } = (await client.session.get(callFor(id))).data;
      return { parentID, folder };
    });
  }

  async isMain(id: string): Promise<boolean> {
    return (await this.#session(id)) !== null;
  }

  /** The messages to send. */
  async request(id: string, messages: Message[]): Promise<Message[]> {
    const session = await this.#session(id);
    if (!session) return messages;
    const request = { ...this.#requestOf(id, messages), tools: await this.#tools(id, messages) };
    const outgoing = await session.request(request);
    return outgoing === request.messages ? messages : withReminders(messages, outgoing);
  }

  /** Sends an agent on that has stopped too soon, once in a turn. Says whether it did. */
  async sendOn(id: string, guardsTasks: boolean): Promise<boolean> {
    if (!guardsTasks && !isAnyCheckOn()) return false;
    const history = await this.#history(id);
    const last = history.at(-1);
    const asked = history.findLast(({ info }) => info.role === "user");
    if (!last || !asked || last.info.finish !== "stop" || last.info.error || isSummary(last)) {
      return false;
    }
    const { agent, model } = asked.info;
    const again = asked.parts.some(({ metadata }) => metadata?.shouldertap);
    const words = last.parts.flatMap(({ type, text }) => (type === "text" && text) || []);
    const text = joined(
      await this.checks.stop(id, words.join("\n"), again),
      // The plan agent may not change files, so it is meant to stop with its tasks open.
      guardsTasks && !again && agent !== "plan"
        ? continuationOf("opencode", history.flatMap(show), await this.#tools(id, history))
        : undefined,
    );
    if (!text) return false;
    const parts = [{ type: "text", text, synthetic: true, metadata: { shouldertap: true } }];
    const body = { agent, model, variant: model?.variant, parts };
    await this.client.session.promptAsync({ ...callFor(id), body });
    return true;
  }

  forget(id: string): void {
    this.#known.get(id)?.reset();
    this.#known.delete(id);
  }

  dispose(): void {
    for (const id of this.#known.keys()) this.forget(id);
  }

  async #session(id: string): Promise<Session | null> {
    if (!this.#known.has(id)) {
      const { parentID } = (await this.client.session.get(callFor(id))).data;
      this.#known.set(id, this.#known.get(id) ?? (parentID ? null : new Session("opencode")));
    }
    return this.#known.get(id) ?? null;
  }

  /**
   * opencode does not say which tools a request offers. If the agent may not use `todowrite`, these
   * are the others that were called, one of which may keep a list in its place.
   */
  async #tools(id: string, messages: Message[]): Promise<string[] | undefined> {
    const asked = messages.findLast(({ info }) => info.role === "user")?.info;
    const [agents, session] = await Promise.all([
      this.client.app.agents(callFor(id)),
      this.client.session.get(callFor(id)),
    ]);
    const agent = agents.data.find(({ name }) => name === asked?.agent);
    const deciding = [...(agent?.permission ?? []), ...(session.data.permission ?? [])].findLast(
      ({ permission }) => matches(permission, TASK_TOOL),
    );
    if (deciding?.action !== "deny" || deciding.pattern !== "*") return undefined;
    const called = messages.flatMap(({ parts }) => parts.flatMap(({ tool }) => tool ?? []));
    return [...new Set(called)].filter((tool) => tool !== TASK_TOOL);
  }

  async #history(id: string): Promise<Message[]> {
    return (await this.client.session.messages(callFor(id))).data;
  }

  #requestOf(id: string, messages: Message[]): Request<Shown> {
    const model = messages.findLast(({ info }) => info.role === "user")?.info.model?.modelID;
    const request = { messages: messages.flatMap(show), model };
    const summary = messages.findLast((it) => isSummary(it) && it.info.finish && !it.info.error);
    if (!summary) return { ...request, start: messages[0]?.info.id ?? "" };

    // The messages that the compaction kept follow the summary, but are older.
    const isLater = ({ source }: Shown) =>
      (source?.message.info.time.created ?? 0) > summary.info.time.created;
    const reply = request.messages.findIndex((it) => it.role === "assistant" && isLater(it));
    const firstRequest = reply < 0 ? request.messages.length : reply;
    const earlier = async () => {
      const history = await this.#history(id);
      const end = history.findIndex(({ info }) => info.id === summary.info.id);
      return history.slice(0, Math.max(end, 0)).flatMap(show);
    };
    // The person may undo the first prompt after the compaction, and write another.
    const prompt = request.messages[firstRequest - 1]?.source?.message.info.id;
    return {
      ...request,
      start: `${summary.info.id} ${prompt}`,
      compaction: { earlier, firstRequest },
    };
  }
}

function callFor(id: string): Call {
  return { path: { id }, throwOnError: true, signal: AbortSignal.timeout(CALL_TIMEOUT_MS) };
}
