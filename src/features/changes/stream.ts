import { tracked } from '@trpc/server';
import { Mailbox } from '../../platform/mailbox.js';
import { type Caller, POSITION, untilLeft } from '../../platform/procedure/index.js';
import type { Changes } from './changes.js';
import type { FollowQuery } from './follower.js';

/** The feed from a cursor on, and then each change as it comes. */
export async function streamChanges(
  changes: Changes,
  caller: Caller,
  query: FollowQuery,
  signal: AbortSignal | undefined,
): Promise<AsyncIterable<unknown>> {
  const news = new Mailbox<null>();
  const follower = await changes.follow(caller, query, () => news.put('news', null));
  const leave = (): void => {
    follower.close();
    news.close();
  };
  async function* events(): AsyncGenerator<unknown, void> {
    follower.wake();
    for await (const _ of news.read(leave)) {
      for await (const { cursor, change } of follower.drain()) yield tracked(cursor, change ?? POSITION);
    }
  }
  return untilLeft(events(), signal, leave);
}
