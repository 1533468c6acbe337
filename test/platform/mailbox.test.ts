import { expect, it } from 'vitest';
import { Mailbox } from '../../src/platform/mailbox.js';

async function readUntil(mailbox: Mailbox<number>, last: number) {
  const events: number[] = [];
  for await (const event of mailbox.read(() => {})) if (events.push(event) && event === last) break;
  return events;
}

it('gives every event to a reader that keeps up', async () => {
  const mailbox = new Mailbox<number>();
  for (const event of [1, 2, 3]) mailbox.put('same', event);
  expect(await readUntil(mailbox, 3)).toEqual([1, 2, 3]);
});

it('keeps only the latest per key for a reader that is far behind', async () => {
  const mailbox = new Mailbox<number>();
  for (let event = 1; event <= 100_000; event++) mailbox.put(`field ${event % 2}`, event);
  const events = await readUntil(mailbox, 100_000);
  expect(events).toHaveLength(1026);
  expect(events.slice(-2)).toEqual([99_999, 100_000]);
});
