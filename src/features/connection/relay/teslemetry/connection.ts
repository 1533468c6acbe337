import { createParser } from 'eventsource-parser';
import { codeOf } from '../../../../domain/errors.js';
import { SECOND } from '../../../../domain/time.js';
import { parseExactJson, teslaTimeout, teslaUnreachable } from '../../../../tesla/index.js';
import type { Needs } from '../../needs.js';
import { failureOf, type RelayAccess } from '../own-api.js';
import { RELAYS } from '../relays.js';

/** Three of the comments that Teslemetry sends every ten seconds. */
const LONGEST_SILENCE_S = 30;
const LONGEST_EVENT = 4 * 2 ** 20;

type Events = AsyncIterable<string[]>;

/**
 * Opens the account's server-sent events, and gives their data in the batches that it arrives in.
 * The connection lasts until the signal aborts.
 */
export async function openEvents(
  { config, clock }: Needs<'config' | 'clock'>,
  access: RelayAccess,
  signal: AbortSignal,
): Promise<Events> {
  const { name, baseUrl } = RELAYS[access.relay];
  const silent = new AbortController();

  async function promptly<Result>(answer: Promise<Result>): Promise<Result> {
    const answered = new AbortController();
    void clock
      .sleep(LONGEST_SILENCE_S * SECOND, answered.signal)
      .then(() => answered.signal.aborted || silent.abort());
    try {
      return await answer;
    } catch (error) {
      if (silent.signal.aborted) throw teslaTimeout(`${name} sent nothing for ${LONGEST_SILENCE_S} s.`);
      const code = codeOf(error instanceof Error ? error.cause : error) ?? 'connection failed';
      throw teslaUnreachable(`No connection to ${name} (${code}).`);
    } finally {
      answered.abort();
    }
  }

  async function* eventsOf(body: ReadableStream<Uint8Array>): Events {
    const events: string[] = [];
    const parser = createParser({
      maxBufferSize: LONGEST_EVENT,
      onEvent: ({ data }) => events.push(data),
      onError(error) {
        if (error.type === 'max-buffer-size-exceeded') throw error;
      },
    });
    const [reader, utf8] = [body.getReader(), new TextDecoder()];
    for (;;) {
      const { done, value } = await promptly(reader.read());
      if (done) return;
      parser.feed(utf8.decode(value, { stream: true }));
      if (events.length > 0) yield events.splice(0);
    }
  }

  const response = await promptly(
    fetch(new URL('/sse', baseUrl(config)), {
      headers: { authorization: `Bearer ${access.token}`, accept: 'text/event-stream' },
      // A redirect would carry the token elsewhere.
      redirect: 'manual',
      signal: AbortSignal.any([signal, silent.signal]),
    }),
  );
  if (response.status === 200 && response.body) return eventsOf(response.body);
  const text = await promptly(response.text());
  throw failureOf(access, { status: response.status, text, body: parseExactJson(text), headers: {} });
}
