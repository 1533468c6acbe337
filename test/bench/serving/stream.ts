import { fileURLToPath } from 'node:url';
import { launch } from '../../support/process.js';
import { startRole } from '../ingest/child.js';
import { MESSAGES_PER_SECOND, type Stretch } from '../ingest/fleet.js';

const PACER = fileURLToPath(new URL('./pacer.ts', import.meta.url));

/** Of the fleet's time. Bounds what the publisher holds. */
const SECONDS_AT_ONCE = 20;

/** Publishes as fast as the broker takes it. Gives the time at which the first message left. */
export async function flood(mqttUrl: string, stretch: Stretch): Promise<number> {
  const publisher = await startRole('publisher', mqttUrl);
  let began: number | undefined;
  for (let done = 0; done < stretch.seconds; done += SECONDS_AT_ONCE) {
    const seconds = Math.min(SECONDS_AT_ONCE, stretch.seconds - done);
    await publisher.call('prepare', { ...stretch, from: stretch.from + done, seconds });
    began ??= performance.now();
    await publisher.call('publish');
  }
  await publisher.stop();
  return began ?? performance.now();
}

/** Publishes `rate` messages a second, each stamped with the time at which it left. Gives the rate it kept. */
export async function pace(
  mqttUrl: string,
  stretch: Omit<Stretch, 'epochMs'>,
  rate = MESSAGES_PER_SECOND,
): Promise<number> {
  const args = [...process.execArgv, PACER, JSON.stringify({ mqttUrl, stretch, rate })];
  const { code, stdout, stderr } = await launch(process.execPath, args).exited;
  if (code !== 0) throw new Error(`The publisher failed: ${stderr}`);
  return Number(stdout);
}
