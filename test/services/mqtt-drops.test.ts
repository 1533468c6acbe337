import { expect, onTestFinished, test } from 'vitest';
import { watchDrops } from '../../src/signals/mqtt/external/drop-watch.js';
import { connect, fakePlatform, range } from '../signals/mqtt/support.js';
import { startMosquitto } from '../support/servers.js';

test("a broker's drops are logged and counted", async () => {
  const broker = await startMosquitto('max_queued_messages 5\nsys_interval 1\n');
  onTestFinished(() => broker.stop());
  const { platform, warnings, topic } = fakePlatform();
  onTestFinished(watchDrops(platform, broker.url));

  const absent = await connect(broker.url, { clientId: 'absent', clean: false });
  await absent.subscribeAsync(topic, { qos: 1 });
  await absent.endAsync();
  const publisher = await connect(broker.url);
  await Promise.all(range(0, 12).map(() => publisher.publishAsync(topic, '1', { qos: 1 })));

  await expect
    .poll(() => platform.metrics.metrics(), { timeout: 15_000 })
    .toMatch(/^voltrail_mqtt_broker_dropped_total 7$/m);
  expect(warnings.at(-1)).toContain('dropped 7 messages');
});
