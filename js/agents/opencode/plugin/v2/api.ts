// What the plugin uses of opencode 2. Its own types would bring several packages with them.
import type { Toast } from "../hints.js";

export interface Part {
  type: string;
  text?: string | undefined;
  id?: string | undefined;
  name?: string | undefined;
  input?: unknown;
  result?: { type: string; value: unknown };
}

/** A message on its way to the model. A tool's result has no id. */
export interface Message {
  id?: string | undefined;
  role: "system" | "user" | "assistant" | "tool";
  content: Part[];
}

export interface ModelRequest {
  sessionID: string;
  model: { id: string };
  messages: Message[];
  tools: Record<string, unknown>;
}

/** A message as opencode keeps it. Ids ascend with time. */
export interface Stored {
  id: string;
  type: string;
  text?: string;
  status?: string;
  agent?: string;
  finish?: string;
  content?: Part[];
  metadata?: Record<string, unknown>;
}

interface SessionInfo {
  parentID?: string;
  fork?: { sessionID: string };
  location: { directory: string };
}

interface ToolCall {
  tool: string;
  id: string;
  input: unknown;
  sessionID: string;
  /** The reply that made the call. */
  messageID: string;
}

interface ToolHooks {
  /** An error refuses the call, and the model reads its message. */
  "execute.before": ToolCall;
  "execute.after": ToolCall & {
    result?: { content: string | Part[]; metadata?: { exit?: number | null } };
    error?: { message: string };
  };
}

interface Hooks {
  prompt: { sessionID: string };
  context: ModelRequest;
  compaction: ModelRequest;
  "experimental.idle": { sessionID: string; background: unknown[] };
}

/** What a plugin gets in the service that runs the sessions. */
export interface Service {
  session: {
    hook<Name extends keyof Hooks>(name: Name, handler: (event: Hooks[Name]) => unknown): unknown;
    get(of: { sessionID: string }): Promise<SessionInfo>;
    /** The latest compaction, and what follows it. */
    context(of: { sessionID: string }): Promise<Stored[]>;
    synthetic(message: { sessionID: string; text: string; metadata: object }): Promise<unknown>;
  };
  tool: {
    hook<Name extends keyof ToolHooks>(
      name: Name,
      handler: (event: ToolHooks[Name]) => unknown,
    ): unknown;
  };
  event: {
    subscribe(options: {
      signal: AbortSignal;
    }): AsyncIterable<{ type: string; data: { sessionID: string } }>;
  };
  storage: {
    get(key: string): Promise<unknown>;
    set(key: string, value: unknown): Promise<void>;
    remove(key: string): Promise<void>;
  };
}

/** What a plugin gets in the terminal interface. */
export interface Screen {
  location?: { directory: string };
  data: {
    on(type: string, handler: (event: { data: { sessionID: string } }) => unknown): () => void;
    session: {
      get(id: string): SessionInfo | undefined;
      message: { list(id: string): Stored[] };
    };
  };
  ui: {
    router: { current(): { sessionID?: string } };
    toast: { show(toast: Toast): void };
  };
}
