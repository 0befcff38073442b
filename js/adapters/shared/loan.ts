import { ADOPT } from "../../companion/internals.js";
import type { Tap } from "../../types.js";
import type { TapInstance } from "./tap-instance.js";
import type { TapReplica } from "./tap-replica.js";
import { conflict } from "./update.js";

type Member = keyof Tap | typeof ADOPT;
type Method = (...args: unknown[]) => unknown;

const READERS = new Set<Member>([
  "tasks",
  "status",
  "snapshot",
  "pendingHints",
  "decisions",
  "summary",
  "usage",
  "background",
]);

interface Call {
  name: Member;
  args: unknown[];
  outcome: string | undefined;
  /** Its number among the instance's changes, or 0 if it only read. */
  change: number;
}

type CallbackResult = { value: unknown } | { thrown: unknown };

/**
 * A tap that is lent to the host's code. That code may have side effects, so it never runs twice.
 * If another worker writes meanwhile, its calls on the tap are repeated on the newer state. When
 * each gives what it gave before, the code would have done just the same there.
 */
export class Loan {
  readonly tap: Tap;
  readonly #instance: TapInstance;
  readonly #id: string | undefined;
  readonly #calls: Call[] = [];

  constructor(private readonly replica: TapReplica) {
    this.#instance = replica.instance;
    this.#instance.loans += 1;
    this.#id = replica.id;
    const names = Object.keys(replica.tap) as Member[];
    const members = names.map((name) => [name, (...args: unknown[]) => this.#call(name, args)]);
    this.tap = Object.fromEntries(members);
  }

  get hasUnsavedChanges(): boolean {
    return this.#calls.some(({ change }) => change > this.#instance.savedChanges);
  }

  /** The tap itself. Calls on it are not repeated, so they may change a shared project. */
  get original(): Tap {
    return this.#instance.tap;
  }

  /** Keeps what such calls did to the summary and the usage. */
  noteMemorySide(): void {
    this.#call(ADOPT, [this.original.snapshot()]);
  }

  /** Leaves the replica with this loan's changes in it, or throws `CONFLICT`. */
  async apply(): Promise<void> {
    const { replica } = this;
    if (replica.hasEnded || (this.#id !== undefined && this.#id !== replica.id)) {
      throw conflict("the conversation has ended");
    }
    if (replica.instance !== this.#instance && this.hasUnsavedChanges) await this.#repeat();
    const toldAgent = ({ name }: Call) => name === "remind" || name === "setTasks";
    if (this.#calls.some(toldAgent)) replica.notes.hostInputWaits = true;
  }

  /** A change that the host was told had failed must not turn up later. */
  takeBack(): void {
    if (this.replica.instance === this.#instance) this.replica.undo();
  }

  end(): void {
    this.#instance.loans -= 1;
    this.replica.release(this.#instance);
  }

  #call(name: Member, given: unknown[]): unknown {
    // A host goes on adding to its arrays.
    const args = given.map((one) => (Array.isArray(one) ? [...one] : one));
    const note = (outcome: CallbackResult) => {
      const change = READERS.has(name) ? 0 : ++this.#instance.changes;
      this.#calls.push({ name, args, outcome: comparable(name, outcome), change });
      if ("thrown" in outcome) throw outcome.thrown;
      return outcome.value;
    };
    const outcome = run(this.#instance.tap, name, given);
    return outcome instanceof Promise ? outcome.then(note) : note(outcome);
  }

  async #repeat(): Promise<void> {
    const { replica } = this;
    // A request that was committed meanwhile has taken the earlier changes with it.
    const isSaved = ({ change }: Call) => change > 0 && change <= this.#instance.savedChanges;
    const calls = this.#calls.slice(this.#calls.findLastIndex(isSaved) + 1);
    // This gives an instance that no other loan is using.
    replica.undo();
    await replica.instance.repeating(this.#instance, async () => {
      for (const { name, args, outcome } of calls) {
        if (comparable(name, await run(replica.tap, name, args)) === outcome) continue;
        replica.undo();
        throw conflict(
          `the conversation changed meanwhile, and ${String(name)}() now gives another result`,
        );
      }
    });
    replica.touch();
  }
}

function run(tap: Tap, name: Member, args: unknown[]): CallbackResult | Promise<CallbackResult> {
  try {
    const value = (tap as unknown as Record<Member, Method>)[name](...args);
    if (!(value instanceof Promise)) return { value };
    return value.then(
      (value) => ({ value }),
      (thrown) => ({ thrown }),
    );
  } catch (thrown) {
    return { thrown };
  }
}

/** As text, because the host may go on to change what it was given. */
function comparable(name: Member, outcome: CallbackResult): string | undefined {
  if ("thrown" in outcome) return `threw ${Object(outcome.thrown).code}`;
  // Each instance counts its revisions from zero.
  const value = name === "status" ? { ...Object(outcome.value), revision: 0 } : outcome.value;
  try {
    return JSON.stringify(value);
  } catch {
    // The host's own messages may be circular. No two such results count as equal.
    return String(Math.random());
  }
}
