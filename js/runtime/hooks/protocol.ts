// What the four hosts with command hooks have in common. All took Claude Code's shape.

/** A hook's input. Only the first two fields are checked before a protocol reads it. */
export interface Payload {
  hook_event_name: string;
  session_id: string;
  transcript_path?: string | null;
  cwd?: string;
  /** There only inside a sub-agent. */
  agent_id?: string;
  source?: string;
  prompt?: string;
  submitted_prompt?: string;
  /** The agent has been sent on in this turn already. */
  stop_hook_active?: boolean;
  last_assistant_message?: string | null;
  prompt_response?: string;
  tool_name?: string;
  tool_input?: unknown;
  tool_response?: unknown;
  tool_use_id?: string;
}

export interface Call {
  name: string;
  id?: string;
  input?: unknown;
  output?: unknown;
  isError?: boolean;
}

/** What one run of a hook learnt. The tap is told the fields in this order. */
export interface Happening {
  /** Which request since the last task write follows, where no hook runs for those between. */
  idle?: number | undefined;
  /** The list in the host's own store. */
  tasks?: unknown[] | undefined;
  /** A compaction. It counts once for as long as this is the same. */
  compaction?: string | undefined;
  /** Calls that may be about tasks or sub-agents. */
  calls?: Call[] | undefined;
  /** A request to the model follows. It counts once for as long as this is the same. */
  request?: string | undefined;
  /** The host's own reminder covers that request, so it only counts. */
  held?: boolean | undefined;
  /** What the person wrote, if the request follows that. */
  prompt?: string | undefined;
  /** The agent's last words, as it stops. */
  stop?: string | undefined;
  /** Where the next reading of the transcript starts. */
  readFrom?: number | undefined;
  /** The log has been told that the checkpoint is from a later release. */
  isLaterTold?: true;
}

export interface Protocol {
  /** `undefined` for an event that says nothing about tasks. */
  read: (payload: Payload, readFrom: number) => Happening | undefined;
  /** The tool that writes the whole list, to look for in a conversation that we join late. */
  listTool: string;
  /** What names the conversation, where `session_id` does not. */
  conversation?: (payload: Payload) => string;
  /** The host escapes angle brackets and adds a tag of its own. */
  escapesTags?: boolean;
}

/** For a request or a compaction that no other run of a hook can see. */
export const unique = () => `${Date.now()}-${process.pid}-${Math.random().toString(36).slice(2)}`;
