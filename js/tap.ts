import type { CheckVerdict } from "./checks/types.js";
import { createCompanion } from "./companion/index.js";
import { ADOPT, INTERNALS, type Internals, SHARED } from "./companion/internals.js";
import type { SharedOption, Sharing } from "./companion/internals.js";
import { tapError } from "./errors.js";
import { Link } from "./link.js";
import { load } from "./load.js";
import { SharedProject } from "./project.js";
import type { ReminderStatus, Snapshot, Tap, TapOptions, Task } from "./types.js";
import { Core, onPreLlmRequest, onStop, onToolCall, ProjectCore } from "./wasm/shouldertap.js";
import { diffOf, passages, rewritten, withRule } from "./wasm/shouldertap.js";

const EDITOR = { withRule, rewritten, passages, diffOf };

/** A tap for one conversation. There is nothing to initialise or await. */
export function createTap(given?: TapOptions): Tap {
  load();
  const options: TapOptions & SharedOption = readOnce(given);
  const core = new Core(options);
  if (options[SHARED]) core.join(options[SHARED].key ?? "");
  return tapOver(core, options);
}

function tapOver(core: Core, options: TapOptions, sharing?: Sharing): Tap {
  const link = new Link(core, options.onEvent);
  const { members, layers, lookForHint, close } = createCompanion(link, options, sharing);
  /** Disposes of each tap that `inProject` made, so that its calls to the model end with this tap. */
  let inProjects: Set<() => void> | undefined;
  const internals: Internals = {
    call: (work) => link.call(work),
    emit: (event) => link.emit(event),
    members,
    layers,
    lookForHint,
    editor: EDITOR,
    newProject: () => new SharedProject(ProjectCore.empty()),
    inProject(sharing, options) {
      const tap = tapOver(
        link.call((core) => core.inProject(sharing.project.core)),
        options,
        sharing,
      );
      const { dispose } = tap;
      (inProjects ??= new Set()).add(dispose);
      return Object.assign(tap, { dispose: () => (inProjects?.delete(dispose), dispose()) });
    },
  };
  const taskSide: Omit<Tap, keyof typeof members> = {
    onPreLlmRequest: <Message>(messages: readonly Message[], context?: unknown) =>
      link.call((core) => onPreLlmRequest(core, messages, context) as Message[]),
    onToolCall: (seen, context) => {
      link.call((core) => onToolCall(core, seen, context));
      return seen;
    },
    onStop: <Message>(messages: readonly Message[], context?: unknown) =>
      link.call((core) => onStop(core, messages, context) as Message[] | null),
    checkToolCall: (call) => link.call((core) => core.checkToolCall(call) as CheckVerdict | null),
    tasks: () => link.call((core) => core.tasks() as Task[]),
    setTasks: (list) => link.call((core) => core.setTasks(list)),
    remind: (text) => link.call((core) => core.remind(text)),
    compacted: () => link.call((core) => core.compacted()),
    runTaskTool: (name, input, toolOptions) =>
      link.call((core) => core.runTaskTool(name, input, toolOptions)),
    status: () => link.call((core) => core.status() as ReminderStatus),
    snapshot: () => link.call((core) => core.snapshot() as Snapshot),
    dispose: () => {
      inProjects?.forEach((dispose) => dispose());
      close();
      link.dispose();
    },
  };
  // A spread would take longer than all the rest of `createTap`, which adapters call often.
  return Object.assign(taskSide, members, {
    [INTERNALS]: internals,
    [ADOPT]: (snapshot: unknown) => link.call((core) => core.adoptConversation(snapshot)),
  });
}

/** Copies the options, so that the core checks the same values that are used later. */
function readOnce(options: TapOptions | undefined): TapOptions {
  let copy: TapOptions;
  try {
    const isRecord = typeof options === "object" && !Array.isArray(options);
    if (!isRecord && options !== undefined) return options;
    copy = { ...options };
  } catch (cause) {
    throw tapError("INVALID_OPTION", "options throws when it is read", cause);
  }
  if (copy.checks) copy.checkRoot ??= workingDirectory();
  return copy;
}

function workingDirectory(): string | undefined {
  try {
    return globalThis.process?.cwd?.();
  } catch (cause) {
    const message = "checkRoot must be given, because the working directory cannot be read";
    throw tapError("INVALID_OPTION", message, cause);
  }
}
