import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { decodeEntry, decodeMessage, parsePayload } from '../../src/domain/signals/index.js';
import { EventDecoder } from '../../src/features/connection/relay/teslemetry/events.js';
import { parquetFile } from '../../src/features/transfer/account/parquet-file.js';
import { openFile } from '../../src/features/transfer/imports/formats.js';
import type { ImportNeeds } from '../../src/features/transfer/index.js';
import { TRAILER_BYTES, trailerOf } from '../../src/platform/backup/format.js';
import { inspectBackup } from '../../src/platform/backup/read.js';
import { readFrames, toFrame } from '../../src/signals/bridge/segment.js';
import { Translator } from '../../src/signals/bridge/translator.js';
import { pack, unpack } from '../../src/signals/log/chunk/codec.js';
import { DamagedChunk } from '../../src/signals/log/chunk/columns.js';
import { PacketReader } from '../../src/signals/mqtt/embedded/packet-reader.js';
import { zip } from '../support/loggers/zip.js';
import { type Dice, mutateBytes, mutateFile, mutateInPlace, mutateText } from './mutate.js';
import { assertStorable, checkDecoded, checkSource, refused } from './oracle.js';
import * as samples from './samples.js';
import { commandReply, handshakeReply } from './signed-replies.js';
import { carFrame, carIdentity, carPayload } from './stream.js';

const { NOW, VIN } = samples;

export interface Target {
  name: string;
  /** Inputs for each run: the cheap parsers get more. */
  weight: number;
  /** Makes one input, in the file `path` if need be. Says whether any of it was taken, and throws on a fault. */
  attempt(dice: Dice, path: string): boolean | Promise<boolean>;
}

function envelope(dice: Dice): boolean {
  const { field, payload } = dice.pick(samples.ENVELOPES);
  const topic = Buffer.from(`t/${VIN}/v/${dice.oneIn(4) ? dice.pick(samples.ENVELOPES).field : field}`);
  const result = dice.oneIn(6)
    ? decodeMessage(mutateText(topic, dice).toString(), payload, 't', NOW)
    : decodeMessage(topic.toString(), mutateText(payload, dice), 't', NOW);
  return checkDecoded(result);
}

function record(dice: Dice): boolean {
  const bytes = mutateText(dice.pick(samples.RECORDS), dice);
  for (const { topic, payload } of new Translator('t').translate(`V_{${VIN}}`, bytes)) {
    checkDecoded(decodeMessage(topic, payload, 't', NOW));
  }
  return decodeEntry(parsePayload(bytes), NOW).map(checkDecoded).includes(true);
}

function relayEvent(dice: Dice): boolean {
  const text = mutateText(dice.pick(samples.RELAY_EVENTS), dice).toString();
  return new EventDecoder(new Set([VIN])).decode(text, NOW).map(checkDecoded).includes(true);
}

const LIMIT = 200;

function packet(firstByte: number, length: number): Buffer {
  const size = length < 128 ? [length] : [(length & 127) | 128, length >> 7];
  return Buffer.from([firstByte, ...size, ...Array.from({ length }, (_, index) => index & 255)]);
}

/** Null when the reader refuses the stream. */
function limited(stream: Buffer, nextSize: () => number): Buffer | null {
  const output: Buffer[] = [];
  const reader = new PacketReader(LIMIT, { take: () => false, pass: (packet) => output.push(packet) });
  try {
    for (let at = 0, size = 0; at < stream.length; at += size) {
      size = nextSize();
      reader.feed(stream.subarray(at, at + size));
    }
  } catch (error) {
    if (!/^Error: A packet (is over the limit|has a malformed length)/.test(String(error))) throw error;
    return null;
  }
  return Buffer.concat(output);
}

function packets(dice: Dice): boolean {
  const lengths = Array.from({ length: 4 }, () => dice.pick([0, 5, 127, 128, LIMIT, LIMIT + 1, 500]));
  const stream = Buffer.concat(lengths.map((length) => packet(0x32, length)));
  const cut = Buffer.concat(lengths.map((length) => packet(0x32, Math.min(length, LIMIT))));
  const anySize = (): number => 1 + dice.below(dice.pick([3, 300]));
  assert.deepEqual(limited(stream, anySize), cut);
  const damaged = mutateBytes(stream, dice);
  const output = limited(damaged, () => damaged.length);
  assert.deepEqual(limited(damaged, anySize), output, 'the output depends on how the bytes arrive');
  return output !== null;
}

const FRAMES = Buffer.concat(
  samples.ENVELOPES.map(({ field, payload }) => toFrame({ topic: field, payload })),
);

function segment(dice: Dice): boolean {
  const bytes = mutateBytes(FRAMES, dice);
  const { messages, tornBytes } = readFrames(bytes);
  const whole = bytes.subarray(0, bytes.length - tornBytes);
  assert(Buffer.concat(messages.map(toFrame)).equals(whole), 'the messages are not those of the bytes');
  assert(
    messages.every((message) => FRAMES.includes(toFrame(message))),
    'a damaged frame was taken',
  );
  return messages.length > 0;
}

// Adding zero turns -0 into 0, as decoding does.
const DOUBLE = fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0);
const VALUES = fc.oneof(
  ...[
    DOUBLE,
    fc.integer().map((whole) => (whole / 100) * 1609.344),
    fc.record({ latitude: DOUBLE, longitude: DOUBLE }, { noNullPrototype: true }),
    fc.constantFrom(...samples.READINGS.map(([, value]) => value)),
  ].map((value) => fc.array<unknown>(value, { minLength: 1 })),
);

function chunk(dice: Dice): boolean {
  let ts = NOW - 1e14;
  const entries = dice.draw(VALUES).map((value) => {
    ts += 1 + dice.below(dice.pick([1, 1e6, 1e12]));
    return { ts, value: value as number, source: dice.below(3) - 1 };
  });
  const { data, others } = pack(entries);
  assert.deepEqual(unpack({ data, others }), entries);
  try {
    const read = unpack({ data: mutateBytes(data, dice), others });
    assertStorable(read);
    assert(read.length > 0, 'a chunk is empty');
    assert(
      read.every((entry) => Number.isSafeInteger(entry.ts)),
      'a time is not whole',
    );
    return true;
  } catch (error) {
    if (error instanceof DamagedChunk) return false;
    throw error;
  }
}

/** Only an account's `finish` uses the services, and it is never called here. */
async function importFile(path: string, bytes: Buffer): Promise<boolean> {
  writeFileSync(path, bytes);
  return openFile({} as ImportNeeds, path, `${VIN}/input`)
    .then((source) => checkSource(source.read({ now: NOW, timezone: 'Europe/Berlin', date_order: 'mdy' })))
    .catch(refused);
}

const textFile =
  (...files: Buffer[]): Target['attempt'] =>
  (dice, path) =>
    importFile(path, mutateFile(dice.pick(files), dice));

/** Damages the archive, or one file within it. */
function tessieZip(dice: Dice, path: string): Promise<boolean> {
  if (dice.oneIn(2)) return importFile(path, mutateInPlace(zip(samples.TESSIE), dice));
  const [name, file] = dice.pick(Object.entries(samples.TESSIE));
  return importFile(path, zip({ ...samples.TESSIE, [name]: mutateText(file, dice) }));
}

async function* batches() {
  yield [...samples.SIGNALS, ...samples.SIGNALS, ...samples.SIGNALS];
}
const parquetParts: Uint8Array[] = [];
for await (const part of parquetFile(batches())) parquetParts.push(part);
const PARQUET = Buffer.concat(parquetParts);

const FIRST_LINE = samples.BACKUP.subarray(0, samples.BACKUP.indexOf('\n') + 1);
const ZIPPED = samples.BACKUP.subarray(FIRST_LINE.length, -TRAILER_BYTES);
const CONTENTS = gunzipSync(ZIPPED);

function resealed(dice: Dice): Buffer {
  const zipped = dice.oneIn(8)
    ? mutateBytes(ZIPPED, dice)
    : gzipSync(mutateText(CONTENTS, dice), { level: 1 });
  const body = Buffer.concat([FIRST_LINE, zipped]);
  return Buffer.concat([body, Buffer.from(trailerOf(createHash('sha256').update(body).digest('hex')))]);
}

function backup(dice: Dice, path: string): Promise<boolean> {
  const sealed = !dice.oneIn(5);
  const bytes = sealed ? resealed(dice) : mutateBytes(samples.BACKUP, dice);
  writeFileSync(path, bytes);
  return inspectBackup(path).then(({ tables, created_at }) => {
    assert(sealed || bytes.equals(samples.BACKUP), 'an altered backup was taken');
    assert(Number.isFinite(Date.parse(created_at)), 'its time is not valid');
    assertStorable(tables);
    return true;
  }, refused);
}

/** A target's place seeds its inputs, so a new one goes last. */
export const TARGETS: Target[] = [
  { name: 'MQTT envelope', weight: 10, attempt: envelope },
  { name: 'vendor record', weight: 10, attempt: record },
  { name: 'car frame', weight: 5, attempt: carFrame },
  { name: 'car payload', weight: 5, attempt: carPayload },
  { name: 'car identity', weight: 3, attempt: carIdentity },
  { name: 'packet reader', weight: 3, attempt: packets },
  { name: 'spool segment', weight: 3, attempt: segment },
  { name: 'chunk', weight: 3, attempt: chunk },
  { name: 'JSON Lines', weight: 1, attempt: textFile(...samples.JSON_LINES) },
  { name: 'TeslaFi', weight: 1, attempt: textFile(samples.TESLAFI) },
  { name: 'TeslaMate', weight: 1, attempt: textFile(samples.TESLAMATE) },
  { name: 'export', weight: 1, attempt: textFile(...samples.EXPORTS) },
  { name: 'account', weight: 1, attempt: textFile(samples.ACCOUNT) },
  { name: 'Parquet', weight: 0.1, attempt: (dice, path) => importFile(path, mutateInPlace(PARQUET, dice)) },
  { name: 'backup', weight: 1, attempt: backup },
  { name: 'relay event', weight: 3, attempt: relayEvent },
  { name: 'handshake reply', weight: 3, attempt: handshakeReply },
  { name: 'command reply', weight: 3, attempt: commandReply },
  { name: 'TeslaLogger', weight: 1, attempt: textFile(...samples.TESLALOGGER) },
  { name: 'geofence file', weight: 0.5, attempt: textFile(samples.GEOFENCES) },
  { name: 'Tessie', weight: 1, attempt: textFile(...Object.values(samples.TESSIE)) },
  { name: 'Tessie zip', weight: 0.5, attempt: tessieZip },
];
