import { parseJson } from '../../../../domain/json.js';
import { decodeEntry, isObject, Refusal, type Signal } from '../../../../domain/signals/index.js';
import type { Micros } from '../../../../domain/time.js';

/** Reads the events of one connection: Tesla's records, but with `data` as an object of bare values. */
export class EventDecoder {
  /** By VIN, the network that the car connected over last. */
  private readonly networks = new Map<string, unknown>();

  constructor(private readonly vins: ReadonlySet<string>) {}

  /** Nothing for other cars, and for events that no car sent, such as credits and the relay's own polls. */
  decode(text: string, now: Micros): (Signal | Refusal)[] {
    const event = parseJson(text);
    if (!isObject(event)) return [new Refusal('malformed', "The relay's event is not a JSON object.")];
    const { vin, createdAt, data, alerts, errors, status, networkInterface, isCache } = event;
    if (typeof vin !== 'string' || !this.vins.has(vin)) return [];
    const decode = (record: object): (Signal | Refusal)[] => decodeEntry({ vin, createdAt, ...record }, now);

    if (alerts !== undefined) return decode({ alerts });
    // A connection opens with what the relay remembers. Only alerts say there when the car sent them.
    if (isCache === true) return [];
    if (errors !== undefined) return decode({ errors });
    if (isObject(data)) return decode({ data: Object.entries(data).map(([key, value]) => ({ key, value })) });
    if (data !== undefined) return decode({ data });
    return status !== undefined && this.isCurrent(vin, status, networkInterface) ? decode({ status }) : [];
  }

  /** A car that changes from Wi-Fi to mobile data may end the old connection after it has made the new one. */
  private isCurrent(vin: string, status: unknown, network: unknown): boolean {
    if (status === 'CONNECTED') this.networks.set(vin, network);
    return (this.networks.get(vin) ?? network) === network;
  }
}
