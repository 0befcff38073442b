// What the extension uses of pi. pi's own types would bring its whole package with them.

export interface Message {
  role: string;
  timestamp?: number;
  content?: unknown;
  stopReason?: string;
}

/** One node of a session's tree. */
export interface Entry {
  type: string;
  message?: Message;
  customType?: string;
}

export interface Reply {
  content: { text?: string }[];
  errorMessage?: string;
}

export interface Ui {
  select(
    title: string,
    options: string[],
    how: { signal: AbortSignal },
  ): Promise<string | undefined>;
  editor(title: string, text: string): Promise<string | undefined>;
  notify(text: string, kind: "info" | "warning"): void;
}

export interface PiContext {
  cwd: string;
  hasUI: boolean;
  ui: Ui;
  model: { id: string } | undefined;
  modelRegistry: {
    streamSimple(model: object, request: object, options: object): { result(): Promise<Reply> };
  };
  sessionManager: { getBranch(): Entry[]; getSessionId(): string };
  isIdle(): boolean;
}

interface ToolCall {
  toolName: string;
  toolCallId: string;
  /** Set where another tool, such as a script, made the call. */
  parentToolCallId?: string;
  input: unknown;
}

interface Events {
  session_start: object;
  session_tree: object;
  session_compact: { compactionEntry: { summary: string } };
  session_shutdown: object;
  input: { text: string; source: string };
  agent_start: object;
  turn_start: object;
  tool_call: ToolCall;
  tool_result: ToolCall & { content: object[]; structuredContent?: unknown; isError: boolean };
  context_with_system: { messages: Message[] };
  agent_before_settle: {
    outcome: string;
    continue: boolean;
    entries: object[];
    context: { pendingMessages: unknown[] };
  };
  agent_settled: { aborted: boolean };
}

export interface Pi {
  on<Name extends keyof Events>(
    name: Name,
    handler: (event: Events[Name], context: PiContext) => unknown,
  ): void;
  registerTool(tool: object): void;
  registerCommand(
    name: string,
    command: { description: string; handler: (text: string, context: PiContext) => unknown },
  ): void;
  getAllTools(): { name: string; description: string }[];
  getActiveTools(): string[];
}
