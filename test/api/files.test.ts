import { buffer } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { badRequest } from '../../src/domain/errors.js';
import { FileInfo, receivedFile, router, sendFile } from '../../src/platform/procedure/index.js';
import { sample } from './sample-router.js';
import { serveSamples } from './sample-server.js';

async function* lines(count: number, fails: boolean) {
  for (let line = 0; line < count; line++) yield `${'x'.repeat(99_999)}\n`;
  if (fails) throw badRequest('No more.');
}

const files = router({
  get: sample('GET /file', { transfer: 'download' })
    .input(z.object({ count: z.int(), fails: z.boolean().default(false) }))
    .output(FileInfo)
    .query(({ ctx, input }) =>
      sendFile(ctx, {
        filename: 'Zoë"\r\n.csv',
        contentType: 'text/csv',
        open: () => lines(input.count, input.fails),
      }),
    ),
  put: sample('POST /file', { transfer: 'upload', bodyLimitBytes: 2048 })
    .input(z.object({ name: z.string() }))
    .output(z.object({ name: z.string(), size: z.int() }).meta({ id: 'Upload' }))
    .mutation(async ({ ctx, input }) => ({ ...input, size: (await buffer(receivedFile(ctx))).length })),
});

test('a download is an attachment whose name stays a name', async () => {
  const { api } = await serveSamples({}, [], files);
  const reply = await fetch(`${api}/file?count=3`);
  expect(reply.headers.get('content-disposition')).toBe(
    `attachment; filename="Zo_.csv"; filename*=UTF-8''%5a%6f%c3%ab%22%0d%0a%2e%63%73%76`,
  );
  expect((await reply.text()).length).toBe(300_000);
  expect(await (await fetch(`${api}/file?count=0`)).text()).toBe('');
});

test('a download that fails never looks whole', async () => {
  const { api, send } = await serveSamples({}, [], files);
  expect(await send('GET /file?count=0&fails=true')).toMatchObject({
    status: 400,
    body: { error: 'No more.' },
  });
  await expect(fetch(`${api}/file?count=20&fails=true`).then((reply) => reply.text())).rejects.toThrow();
});

test('an upload takes any bytes up to its limit, over REST alone', async () => {
  const { send } = await serveSamples({}, [], files);
  expect((await send('POST /file?name=a', Buffer.alloc(2048, 0xff))).body).toEqual({ name: 'a', size: 2048 });
  const chunked = { 'transfer-encoding': 'chunked' };
  expect((await send('POST /file?name=a', Buffer.alloc(2049), chunked)).status).toBe(413);
  const overTrpc = await send('POST /trpc/put', '{"name":"a"}', { 'content-type': 'application/json' });
  expect(overTrpc.body.error.message).toMatch(/REST route/);
});
