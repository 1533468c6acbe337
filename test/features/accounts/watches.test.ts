import { expect, test } from 'vitest';
import { Watches } from '../../../src/features/accounts/access/watches.js';
import { Mailbox } from '../../../src/platform/mailbox.js';

test('the timed check ends every stream whose access ran out unannounced, and no other', async () => {
  const watches = new Watches({ bus: { subscribe: () => {} } });
  const caller = { userId: 1, vehicleIds: null };
  const hasExpired = (index: number) => index % 20 === 19;
  const streams = Array.from({ length: 60 }, (_, index) => {
    const mailbox = new Mailbox();
    mailbox.put('key', 'event');
    const authorize = async () => (hasExpired(index) ? Promise.reject(new Error('expired')) : caller);
    const events = mailbox.read(() => {});
    return watches.follow({ caller, authorize }, events)[Symbol.asyncIterator]();
  });

  await watches.job.run();
  const heard = streams.map((stream) =>
    stream.next().then(
      ({ value }) => value,
      ({ message }) => message,
    ),
  );
  expect(await Promise.all(heard)).toEqual(
    streams.map((_, index) => (hasExpired(index) ? 'expired' : 'event')),
  );
});
