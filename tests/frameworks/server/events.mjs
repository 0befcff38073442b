/** Ends a response with server-sent events. A string, such as `[DONE]`, goes as it is. */
export function sendEvents(response, events, toText = JSON.stringify) {
  for (const event of events) {
    const data = typeof event === "string" ? event : toText(event);
    response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${data}\n\n`);
  }
  response.end();
}
