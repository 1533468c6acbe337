/** Every AI feature on. `fetch` refuses port 1 without connecting, so the provider is always down. */
export const EVERY_AI_FEATURE = {
  AI_FEATURES: 'chat,summaries,rules,mcp',
  AI_PROVIDER: 'openai-compatible',
  AI_BASE_URL: 'http://127.0.0.1:1/v1',
  AI_MODEL: 'test',
};
