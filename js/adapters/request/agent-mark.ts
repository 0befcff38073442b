/** `context.agent` for a request that the host marked with `mark`. A sub-agent's never gets that far. */
export function agentOf(mark: unknown): "summariser" | undefined {
  return mark === "summariser" || mark === "summarizer" ? "summariser" : undefined;
}
