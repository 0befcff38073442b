/** A body's history as messages, and the way back to the form that the client wrote it in. */
export interface History {
  messages: unknown[];
  fieldOf(messages: unknown[]): unknown;
}

/** What Gemini's Interactions takes in place of steps, for one message from the person. */
const CONTENT_TYPES = new Set(["text", "image", "audio", "video", "document"]);
const isContent = (value: unknown) => CONTENT_TYPES.has(Object(value).type);

export function historyOf(field: unknown, format: string): History | undefined {
  const takesContent = format === "gemini-interactions";
  if (typeof field === "string") {
    return oneMessage(takesContent ? { type: "user_input" } : { role: "user" }, field);
  }
  if (takesContent && [field].flat().some(isContent)) {
    return oneMessage({ type: "user_input" }, [field].flat());
  }
  return Array.isArray(field) ? { messages: field, fieldOf: (messages) => messages } : undefined;
}

function oneMessage(head: object, content: unknown): History {
  return {
    messages: [{ ...head, content }],
    fieldOf: (messages) => (messages.length === 1 ? Object(messages[0]).content : messages),
  };
}
