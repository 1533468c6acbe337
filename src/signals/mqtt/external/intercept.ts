import type { Transform } from 'node:stream';
import type { MqttClient } from 'mqtt';

type Stream = MqttClient['stream'];

/**
 * Puts a filter between each of the client's connections and its parser. Call it before `connect`. mqtt.js
 * has no hook for this: it pipes what its private `streamBuilder` returns. test/services pins that.
 */
export function interceptInput(client: MqttClient, filterFor: (stream: Stream) => Transform): void {
  const internals = client as unknown as { streamBuilder(client: MqttClient): Stream };
  const build = internals.streamBuilder;
  internals.streamBuilder = () => {
    const stream = build(client);
    const filter = filterFor(stream).on('error', (error) => stream.destroy(error));
    stream.pipe(filter);
    stream.pipe = (parser) => filter.pipe(parser);
    return stream;
  };
}
