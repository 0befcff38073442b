/** `claude -p` and the SDKs name themselves `sdk-cli`, `sdk-ts` and `sdk-py` to their hooks. */
export const hasScreen = () => !process.env.CLAUDE_CODE_ENTRYPOINT?.startsWith("sdk-");
