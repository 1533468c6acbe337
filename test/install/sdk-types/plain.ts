// Compiled against the packed SDK alone, and never run.
import {
  createClient,
  type Input,
  type Output,
  type Path,
  type ResultOf,
  VehiclesDocument,
} from '@voltrail/client';
import { typeOf } from './same.js';

const client = createClient({ url: 'http://localhost', strict: true, retries: 2 });

client.command(1, 'set_charge_limit', { percent: 80 });
client.command(1, 'lock');
// @ts-expect-error
client.command(1, 'set_charge_limit', { percent: '80' });
// @ts-expect-error
client.command(1, 'set_charge_limit', { limit: 80 });
// @ts-expect-error
client.command(1, 'set_charge_limit');
// @ts-expect-error
client.command(1, 'lock', { percent: 80 });
// @ts-expect-error
client.command(1, 'fly');
// @ts-expect-error
client.drives.list({ limit: 'all' });
// @ts-expect-error
client.pages('commands.list');

typeOf(await client.call('drives.list')).is<Output<'drives.list'>>(true);
typeOf(await client.call('drives.list', { limit: 1 })).is<Output<'drives.list'>>(true);
typeOf(await client.call('drives.get', { drive_id: 1 })).is<Output<'drives.get'>>(true);
client.call('drives.list', undefined, { timeoutMs: 1 });
export const passOn = <P extends Path>(path: P, input: Input<P>): Promise<Output<P>> =>
  client.call(path, input);
export const passOnAny = <P extends Path>(path: P, input?: Input<P>): Promise<Output<P>> =>
  client.call(path, input);
// @ts-expect-error
client.call('drives.get');
// @ts-expect-error
client.call('drives.get', undefined);
// @ts-expect-error
client.call('drives.get', {});
// @ts-expect-error
client.call('drives.list', { limt: 1 });

export const text: string = VehiclesDocument;
const fleet = await client.graphql(VehiclesDocument);
typeOf(fleet).is<ResultOf<typeof VehiclesDocument>>(true);
typeOf(fleet.vehicles[0].displayName).is<string | null>(true);
typeOf(await client.graphql<{ n: 1 }>('{ n }')).is<{ n: 1 }>(true);
// @ts-expect-error
client.graphql(VehiclesDocument, { limit: '1' });
// @ts-expect-error
fleet.vehicles[0].colour;
// @ts-expect-error
client.graphql({ query: '{ n }' });
