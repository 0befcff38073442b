import { ADOPT } from "../../companion/internals.js";
import type { Tap } from "../../types.js";
import type { LocalTap } from "./local-tap.js";
import type { TapInstance } from "./tap-instance.js";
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

/** The changes that need no model, and so can be made again at once on any tap. */
const PLAIN_CHANGES = new Set<Member>(["remind", "setTasks", "compacted", "dismiss", "undismiss"]);

interface Call {
  name: Member;
  args: unknown[];
  outcome: string | undefined;
  /** The call's number among the instance's changes, or 0 if it only read. */
  change: number;
}

type CallbackResult = { value: unknown } | { thrown: unknown };

/**
 * Records the calls that a `withTap` callback makes on its tap. The callback may have side effects,
 * so it never runs twice. If another worker writes meanwhile, the recorded calls are repeated on
 * the newer state. When each gives what it gave before, the callback would have done the same
 * there.
 */
export class TapRecorder {
  readonly tap: Tap;
  readonly #instance: TapInstance;
  readonly #id: string | undefined;
  readonly #calls: Call[] = [];

  constructor(private readonly local: LocalTap) {
    this.#instance = local.instance;
    this.#instance.recorders += 1;
    this.#id = local.id;
    const names = Object.keys(local.tap) as Member[];
    const members = names.map((name) => [name, (...args: unknown[]) => this.#call(name, args)]);
    this.tap = Object.fromEntries(members);
  }

  get hasUnsavedChanges(): boolean {
    return this.#calls.some(({ change }) => change > this.#instance.savedChanges);
  }

  /** A function for each plain change, which makes it on another tap. */
  get plainChanges(): ((tap: Tap) => unknown)[] {
    const changes = this.#calls.filter(({ name }) => PLAIN_CHANGES.has(name));
    return changes.map((call) => (tap) => run(tap, call.name, call.args));
  }

  /** The tap itself. Calls on it are not recorded, so they may change a shared project. */
  get original(): Tap {
    return this.#instance.tap;
  }

  /** Records what calls on `original` did to the summary and the usage. */
  noteMemorySide(): void {
    this.#call(ADOPT, [this.original.snapshot()]);
  }

  /** Makes sure that the local tap has the recorded changes, or throws `CONFLICT`. */
  async apply(): Promise<void> {
    const { local } = this;
    if (local.hasEnded || (this.#id !== undefined && this.#id !== local.id)) {
      throw conflict("the conversation has ended");
    }
    if (local.instance !== this.#instance && this.hasUnsavedChanges) await this.#repeat();
    const toldAgent = ({ name }: Call) => name === "remind" || name === "setTasks";
    if (this.#calls.some(toldAgent)) local.notes.hostInputWaits = true;
  }

  /** A change that the host was told had failed must not turn up later. */
  takeBack(): void {
    if (this.local.instance === this.#instance) this.local.undo();
  }

  end(): void {
    this.#instance.recorders -= 1;
    this.local.release(this.#instance);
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
    const { local } = this;
    // A request that was committed meanwhile has taken the earlier changes with it.
    const isSaved = ({ change }: Call) => change > 0 && change <= this.#instance.savedChanges;
    const calls = this.#calls.slice(this.#calls.findLastIndex(isSaved) + 1);
    // This gives an instance that no other recorder is using.
    local.undo();
    await local.instance.repeating(this.#instance, async () => {
      for (const { name, args, outcome } of calls) {
        if (comparable(name, await run(local.tap, name, args)) === outcome) continue;
        local.undo();
        throw conflict(
          `the conversation changed meanwhile, and ${String(name)}() now gives another result`,
        );
      }
    });
    local.touch();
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

/** A call's result as text, because the host may go on to change what it was given. */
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
