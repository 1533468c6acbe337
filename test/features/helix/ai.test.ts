import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { badRequest } from '../../../src/domain/errors.js';
import { Ai } from '../../../src/features/helix/ai/ai.js';
import type { Conversation } from '../../../src/features/helix/ai/types.js';
import { type Config, parseConfig } from '../../../src/platform/config/index.js';
import { type Provider, type Step, startProvider } from '../../support/ai-providers.js';
import { startApp } from '../../support/app.js';

const VIN = '5YJ3E1EA7KF000001';
const PRICES = { AI_INPUT_USD_PER_MTOK: '1', AI_OUTPUT_USD_PER_MTOK: '10' };
let app: Awaited<ReturnType<typeof startApp>>;
beforeAll(async () => {
  app = await startApp({ env: { AI_FEATURES: 'mcp' } });
});
afterAll(() => app.stop());

/** Each is as a replica, or a restart, on the app's database. */
function replica(env: Record<string, string>): Ai {
  const config: Config = parseConfig({ ...app.env, AI_FEATURES: 'chat', AI_RATE_LIMIT_PER_MIN: '0', ...env });
  return new Ai({ ...app.services, config });
}

async function ask(ai: Ai, conversation: Partial<Conversation> = {}, userId = 1): Promise<string> {
  const messages = [{ role: 'user' as const, content: `Where is ${VIN}?` }];
  return (await ai.converse(userId, { system: 'Help.', messages, ...conversation })).text;
}

test('says so when there is no provider, and names a missing setting', async () => {
  expect((await app.get('/ai/provider/health')).body.status).toBe('not_configured');
  expect(() => replica({ AI_PROVIDER: 'openai' })).toThrow('AI_MODEL and AI_API_KEY');
  expect(() => replica({ AI_PROVIDER: 'ollama', AI_MODEL: 'm', AI_DAILY_BUDGET_USD: '1' })).toThrow('prices');
});

describe.each(['openai', 'anthropic', 'ollama', 'openai-compatible'] as const)('%s', (kind) => {
  let provider: Provider;
  beforeAll(async () => {
    provider = await startProvider(kind);
  });
  afterAll(() => provider.stop());

  test('answers in several steps without seeing a private value', async () => {
    provider.script(
      {
        calls: [
          { name: 'find', args: { vin: '[VIN_1]' } },
          { name: 'unlock', args: {} },
          { name: 'find', args: '{"vin": oops' },
        ],
      },
      { calls: [{ name: 'find', args: { latitude: '[COORD_1]' } }] },
      { text: '[VIN_1] is at [PLACE_1]' },
    );
    const seen: unknown[] = [];
    const find = { name: 'find', description: 'Finds', inputSchema: { type: 'object' } };
    const execute = async (args: object) => {
      if (seen.push(args) > 1) throw badRequest('Nothing near Aunt May');
      return { vin: VIN, latitude: 37.4925, place: 'Aunt May' };
    };
    expect(
      await ask(replica(provider.env), { tools: [{ ...find, execute }], data: { email: 'al@example.com' } }),
    ).toBe(`${VIN} is at Aunt May`);
    expect(seen).toEqual([{ vin: VIN }, { latitude: 37.4925 }]);
    const sent = JSON.stringify(provider.requests.map(({ body }) => body));
    expect(sent).not.toMatch(/5YJ3|37\.49|Aunt|al@example/);
    for (const text of ['no tool named unlock', 'valid JSON object', 'Nothing near [PLACE_1]', '[EMAIL_1]'])
      expect(sent).toContain(text);
  });

  test('asks the provider for its models', async () => {
    expect(await replica(provider.env).health()).toMatchObject({ status: 'ok', model_listed: true });
    expect(await replica({ ...provider.env, AI_MODEL: 'other' }).health()).toMatchObject({
      model_listed: false,
    });
    provider.script({ status: 401 });
    await expect(replica(provider.env).health()).rejects.toMatchObject({ status: 502 });
  });

  test.each<[Step, number]>([
    [{ status: 429 }, 429],
    [{ status: 401 }, 502],
    [{ status: 503 }, 503],
    [{ raw: '<html>' }, 502],
    [{ raw: 'data: {"a\n\n' }, 502],
    [{ text: 'Half an', cut: true }, 502],
    [{ text: '' }, 502],
    [{ calls: [{ name: 'again', args: {} }] }, 502],
    [{ hang: true }, 503],
  ])('%j gives %i', async (step, status) => {
    provider.script(step, { text: 'A retry would get this.' });
    const ai = replica({ ...provider.env, ...('hang' in step && { AI_TIMEOUT_S: '0.1' }) });
    const error = await ask(ai, { maxSteps: 1 }).catch((error) => error);
    expect(error).toMatchObject({ status, cause: undefined });
    expect(error.message).not.toContain(provider.env.AI_API_KEY);
  });

  test('cancels the upstream request', async () => {
    const client = new AbortController();
    provider.script(() => {
      client.abort();
      return { hang: true };
    });
    await expect(ask(replica(provider.env), { signal: client.signal })).rejects.toThrow('cancelled');
    await provider.requests.at(-1)?.closed;
    expect(provider.requests.at(-1)?.aborted).toBe(true);
  });
});

test('holds the budget across replicas, and limits each user', async () => {
  const provider = await startProvider('openai');
  // A step reserves a little over 0.04.
  const env = { ...provider.env, ...PRICES, AI_DAILY_BUDGET_USD: '0.1' };
  try {
    provider.script({ text: 'Yes' }, { status: 429 });
    await ask(replica(env));
    await expect(ask(replica(env))).rejects.toMatchObject({ code: 'AI_PROVIDER_RATE_LIMITED' });
    expect(await app.services.db.query('select spent_micro_usd::int as spent from ai_usage')).toEqual([
      { spent: 300 },
    ]);

    provider.script(...Array<Step>(6).fill({ text: 'Yes', usage: null }));
    const replies = await Promise.all(
      Array.from({ length: 6 }, () => ask(replica(env)).catch((error) => error.code)),
    );
    expect(replies.sort()).toEqual([...Array(4).fill('AI_BUDGET_SPENT'), 'Yes', 'Yes']);

    const limited = replica({ ...provider.env, AI_RATE_LIMIT_PER_MIN: '1' });
    await ask(limited);
    await expect(ask(limited)).rejects.toMatchObject({
      code: 'AI_RATE_LIMITED',
      retryAfterSeconds: expect.any(Number),
    });
    expect(await ask(limited, {}, 2)).toBe('Yes');
  } finally {
    await provider.stop();
  }
  await expect(ask(replica(provider.env))).rejects.toMatchObject({ status: 503 });
});
