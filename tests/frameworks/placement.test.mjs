// A reminder that is due after each built-in tool of each provider package, as it reaches the wire.
// One file loads them all, because loading the packages takes longer than the tests.
import "./placement/ai-sdk.mjs";
import "./placement/clients.mjs";
import "./placement/langchain.mjs";
import "./placement/openai-agents.mjs";
