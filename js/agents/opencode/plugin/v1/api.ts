// What the plugin uses of opencode 1. Its own types would bring several packages with them.

export interface Info {
  id: string;
  sessionID: string;
  role: "user" | "assistant";
  time: { created: number };
  agent?: string;
  /** On a user message. */
  model?: { providerID: string; modelID: string; variant?: string };
  /** `true` on the summary of a compaction. On a user message it lists changed files. */
  summary?: unknown;
  error?: { name: string };
  finish?: string;
}

export interface Part {
  type: string;
  id?: string;
  sessionID?: string;
  messageID?: string;
  text?: string;
  synthetic?: boolean;
  ignored?: boolean;
  metadata?: Record<string, unknown>;
  tool?: string;
  callID?: string;
  state?: { status: string; input?: unknown; output?: string; error?: string };
}

export interface Message {
  info: Info;
  parts: Part[];
}

/** The last entry that matches a tool decides. `*` in `permission` stands for any text. */
export interface Permission {
  permission: string;
  pattern: string;
  action: string;
}

export interface Call {
  path: { id: string };
  throwOnError: true;
  signal: AbortSignal;
}

/** The client of the opencode that loaded us. */
export interface Client {
  session: {
    get(call: Call): Promise<{ data: { parentID?: string; permission?: Permission[] } }>;
    messages(call: Call): Promise<{ data: Message[] }>;
    promptAsync(call: Call & { body: object }): Promise<unknown>;
  };
  app: {
    agents(
      call: Omit<Call, "path">,
    ): Promise<{ data: { name: string; permission: Permission[] }[] }>;
  };
  tui: { showToast(call: { body: object }): Promise<unknown> };
}

export interface Event {
  type: string;
  properties: { sessionID?: string; info?: { id: string } };
}

interface ToolCall {
  tool: string;
  sessionID: string;
  callID: string;
}

export interface Hooks {
  /** An error refuses the call, and the model reads its message. */
  "tool.execute.before"?(input: ToolCall, output: { args: unknown }): Promise<unknown>;
  /** Not called if the tool fails. An MCP tool's result has no `output`. */
  "tool.execute.after"?(
    input: ToolCall & { args: unknown },
    result: { output?: string; metadata?: { exit?: number | null } } | undefined,
  ): Promise<unknown>;
  event?(input: { event: Event }): Promise<unknown>;
  "chat.message"?(input: { sessionID: string }, output: { parts: Part[] }): Promise<unknown>;
  dispose?(): Promise<unknown>;
  "experimental.session.compacting"?(input: { sessionID: string }): Promise<unknown>;
  "experimental.chat.messages.transform"?(
    input: unknown,
    output: { messages: Message[] },
  ): Promise<unknown>;
}
