import { internalsOf } from "../../companion/internals.js";
import type { HintMessage } from "../../companion/types.js";
import type { SharedProject } from "../../project.js";
import type { Tap } from "../../types.js";
import type { Conversation } from "./conversation.js";
import type { Pool } from "./pool.js";
import type { AdapterOptions } from "./types.js";

type Options = Pick<AdapterOptions<never, unknown>, "llm" | "onHint">;

/** The work on hints that a request leads to. The request never waits for it. */
export class Hints {
  readonly #jobs = new Set<Promise<void>>();
  /** The ids of the projects whose quotes the model is being asked about. */
  readonly #underReview = new Set<string>();

  constructor(
    private readonly pool: Pool,
    private readonly options: Options,
    private readonly summaryOf: ((message: never) => string | undefined) | undefined,
  ) {}

  async settled(): Promise<void> {
    await Promise.all(this.#jobs);
  }

  /** `heard` holds what the request brought from the person, and is disposed of here. */
  afterRequest(
    conversation: Conversation,
    messages: readonly unknown[],
    heard?: SharedProject,
  ): void {
    const { key, local } = conversation;
    const isLive = () => this.pool.peek(key) === conversation;
    const isWanted = this.options.llm !== undefined && isLive();
    const summary =
      isWanted && this.options.onHint ? this.#newSummary(conversation, messages) : undefined;
    const id = isWanted && heard ? local.projectId : undefined;
    if (summary === undefined && id === undefined) return heard?.dispose();

    const work = async () => {
      // A timer lets the agent's own request go first.
      await new Promise((resolve) => setTimeout(resolve));
      if (id !== undefined && heard) await this.pool.projects.sync(id, heard);
      if (!isLive() || !this.options.onHint) return;
      if (summary !== undefined) return this.#show(key, (tap) => tap.onSummaryRefreshed(summary));
      if (id === undefined || !heard?.core.hasQuotesToReview() || this.#underReview.has(id)) return;
      this.#underReview.add(id);
      const review = this.#show(key, (tap) => internalsOf(tap).lookForHint());
      await review.finally(() => this.#underReview.delete(id));
    };
    // The conversation counts as in use from now on, so that it is not evicted during the timer.
    const job = this.pool
      .using(conversation, work)
      .catch((error) => void (isLive() && this.pool.fault(key, "hint", error)))
      .finally(() => (heard?.dispose(), this.#jobs.delete(job)));
    this.#jobs.add(job);
  }

  /** The hint is stored before it is shown, so that any worker can take the person's answer. */
  async #show(key: string, ask: (tap: Tap) => Promise<HintMessage[]>): Promise<void> {
    const [hint] = await this.pool.withTap(key, ask);
    if (hint) await this.options.onHint?.(hint, key);
  }

  #newSummary(conversation: Conversation, messages: readonly unknown[]): string | undefined {
    const summaryOf = (message: unknown) => message && this.summaryOf?.(message as never);
    try {
      const summary = summaryOf(messages.findLast(summaryOf)) as string | undefined;
      if (summary && summary !== conversation.summary) return (conversation.summary = summary);
    } catch (error) {
      this.pool.fault(undefined, "callback", error);
    }
    return undefined;
  }
}
