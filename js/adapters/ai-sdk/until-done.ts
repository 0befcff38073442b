// The AI SDK ends its loop at the first reply without a tool call, and middleware cannot change
// that. So going on takes a loop around the call.
import type { ModelMessage } from "ai";
import { tapError } from "../../errors.js";
import type { Message, Params } from "./params.js";

/** What the loop reads of the settings of `generateText` and `streamText`. */
interface Settings {
  prompt?: string | ModelMessage[] | undefined;
  messages?: ModelMessage[] | undefined;
  providerOptions?: Record<string, object> | undefined;
  abortSignal?: AbortSignal | undefined;
}

/** What the loop reads of their results. */
interface Result {
  finishReason: string | PromiseLike<string>;
  response: unknown;
}

type GoesOn = (reply: Message) => Promise<boolean>;

/**
 * The middleware calls this for each request, with a function that asks the tap about the reply.
 * It gives `true` if the call is one that sends a stopped agent on.
 */
type Round = (goesOn: GoesOn) => boolean;

/** The tap has the same limit, but takes `GO_ON` for the person and would count afresh. */
const MAX_CALLS = 3;

/**
 * Ends a prompt whose continuation was pruned away, since providers refuse one that ends in a
 * reply.
 */
export const GO_ON: Message = { role: "user", content: [{ type: "text", text: "Continue." }] };

/**
 * Calls `generateText` or `streamText`, and again while the agent stops with work left: at most
 * twice more. Yields the result of each call. The model needs the middleware, and the call a key.
 * `stopWhen` counts each call afresh. The text that sends the agent on is in no result's messages:
 * the middleware puts it back into later requests.
 */
export async function* untilDone<Call extends (settings: never) => Result | PromiseLike<Result>>(
  call: Call,
  settings: Parameters<Call>[0],
): AsyncGenerator<Awaited<ReturnType<Call>>, void> {
  if (typeof call !== "function") {
    throw tapError("INVALID_OPTION", "untilDone takes generateText or streamText, then settings");
  }
  const { prompt, messages = prompt, providerOptions, abortSignal, ...rest } = settings as Settings;
  let history: ModelMessage[] | undefined =
    typeof messages === "string" ? [{ role: "user", content: messages }] : messages;
  for (let calls = 1; ; calls++) {
    let goesOn: GoesOn | undefined;
    const round: Round = (ask) => {
      goesOn = ask;
      return calls > 1;
    };
    const shouldertap = { ...providerOptions?.shouldertap, round };
    const result = await call({
      ...rest,
      messages: history,
      abortSignal,
      providerOptions: { ...providerOptions, shouldertap },
    } as never);
    yield result as Awaited<ReturnType<Call>>;

    // A stream has told its own reader of a failure.
    const added = await messagesOfStop(result).catch(() => []);
    const reply = added.at(-1);
    if (reply?.role !== "assistant" || abortSignal?.aborted || calls === MAX_CALLS) return;
    if (!(await goesOn?.(reply as Message)) || abortSignal?.aborted) return;
    history = [...(history ?? []), ...added];
  }
}

/** Gives the middleware the `Round` of a call that `untilDone` made. */
export function roundOf({ providerOptions, responseFormat }: Params): Round | undefined {
  const round: unknown = providerOptions?.shouldertap?.round;
  // A second structured answer would replace the first.
  const isText = responseFormat?.type !== "json";
  return typeof round === "function" && isText ? (round as Round) : undefined;
}

/** The messages that a call added, if it ended because the model had no more to say. */
async function messagesOfStop(result: Result): Promise<ModelMessage[]> {
  if ((await result.finishReason) !== "stop") return [];
  // From version 7, `response` holds only the last step.
  return (await Object(result).responseMessages) ?? Object(await result.response).messages;
}
