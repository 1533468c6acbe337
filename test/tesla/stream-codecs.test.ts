import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire';
import { expect, test } from 'vitest';
import { SIGNALS } from '../../src/domain/signals/index.js';
import { encodeFrame } from '../../src/simulator/tesla/frames.js';
import { acknowledgement } from '../../src/tesla/stream/envelope.js';
import { decodeFrame, identifyCar } from '../../src/tesla/stream/index.js';
import { decodeRecord } from '../../src/tesla/stream/records.js';

const VIN = '5YJ3E1EA7KF000001';
const { Varint, Bit32, LengthDelimited } = WireType;
const hex = (text: string) => Buffer.from(text.replaceAll(' ', ''), 'hex');

function datum(key: number, writeValue: (writer: BinaryWriter) => unknown = () => {}) {
  const writer = new BinaryWriter().tag(1, LengthDelimited).fork().tag(1, Varint).int32(key);
  writeValue(writer.tag(2, LengthDelimited).fork());
  const record = decodeRecord('V', writer.join().join().finish(), VIN);
  return (record as unknown as { data: { key: string; value: unknown }[] }).data[0];
}

test('fields 260 to 269 have the names that the catalogue knows, and later ones their numbers', () => {
  const names = Array.from({ length: 10 }, (_, index) => String(datum(260 + index)?.key));
  expect(names.filter((name) => SIGNALS.has(name))).toHaveLength(10);
  expect([names[0], names[9], datum(270)?.key]).toEqual([
    'GpsAccuracyMeters',
    'SemiCruiseSpeedLimitMph',
    270,
  ]);
});

test.each([
  [21, '(33.8688 S, 151.2093 E)', { locationValue: { latitude: -33.8688, longitude: 151.2093 } }],
  [21, 'nowhere', { stringValue: 'nowhere' }],
  [8, '-2.5E+2', { stringValue: '-250.00000' }],
  [8, '1e3', { stringValue: '1e3' }],
])('field %i with the text %s', (key, text, value) => {
  expect(datum(key, (writer) => writer.tag(1, LengthDelimited).string(text))?.value).toEqual(value);
});

test.each([0.1, 16_777_216, 1.0000001, -3.4028235e38])(
  'the float %d keeps its shortest form',
  (floatValue) => {
    expect(datum(8, (writer) => writer.tag(4, Bit32).float(floatValue))?.value).toEqual({ floatValue });
  },
);

test('a member of a value that is not known is passed over', () => {
  expect(datum(8, (writer) => writer.tag(99, LengthDelimited).string('new'))?.value).toEqual({});
});

test('audiences are read packed and one by one', () => {
  expect(decodeRecord('alerts', hex('0a08 1001 12020203 1009'), VIN)).toMatchObject({
    alerts: [{ audiences: ['Customer', 'Service', 'ServiceFix', 9], startedAt: null }],
  });
});

test('a field that runs past its own message is refused', () => {
  expect(() => decodeRecord('V', hex('0a01 08 2001'), VIN)).toThrow('past the end');
});

test('a car cannot report its own connectivity, and other topics hold nothing', () => {
  for (const topic of ['connectivity', 'metrics', 'constructor'])
    expect(decodeRecord(topic, hex('1801'), VIN)).toBeNull();
});

test('an envelope of another type is acknowledged with no topic', () => {
  const txid = Buffer.from('abc');
  expect(decodeFrame(acknowledgement({ txid, topic: Buffer.from('V') }), VIN)).toEqual({
    record: null,
    reply: acknowledgement({ txid, topic: Buffer.alloc(0) }),
  });
});

test('a frame with an empty txid is read, and one that is cut short is refused', () => {
  const frame = Buffer.from(encodeFrame(VIN, '', 1_750_000_000_250_000, [{ field: 'Soc', value: 5 }]));
  expect(decodeFrame(frame, VIN).record).toMatchObject({ createdAt: '2025-06-15T15:06:40.250Z' });
  for (let length = 0; length < frame.indexOf('vehicle_device.') - 8; length++)
    expect(decodeFrame(frame.subarray(0, length), VIN).record).toMatchObject({ code: 'malformed' });
});

const OID = '1.3.6.1.4.1.49279.2';
const PRODUCT = 'Tesla Motors Product Issuing CA';
const identify = (issuer: string, subject: string, ...usages: string[]) =>
  identifyCar({ issuer: `O=Tesla\nCN=${issuer}`, subject, keyUsage: usages.map((end) => `${OID}.${end}`) });

test.each([
  ...['TeslaMotors', 'Tesla Issuing CA', 'Tesla Motors Products CA', PRODUCT],
  ...['GF0', 'GF3', 'GF Austin', 'GF Berlin'].map((plant) => `Tesla Motors ${plant} Product Issuing CA`),
  ...['Tesla Motors Product RSA Issuing CA', 'Tesla Motors GF3 Product RSA Issuing CA'],
])('%s certifies cars', (issuer) => {
  expect(identify(issuer, `CN=${VIN}\nOU=Tesla Motors`, '5.1')).toEqual({ vin: VIN });
});

test.each([
  ['another issuer', identify('Tesla Policy CA', `CN=${VIN}`, '5.1')],
  ['no type of device', identify(PRODUCT, `CN=${VIN}`)],
  ['a board whose first type counts', identify(PRODUCT, `CN=${VIN}`, '5.11', '5.1')],
  ['an old board', identify('Tesla Motors Products CA', `CN=${VIN}\nOU=Tesla Motors SN`)],
  ['a charger', identify(PRODUCT, `CN=${VIN}\nOU=Gen3 Wall Connector`, '5.1')],
  ['a name that is no VIN', identify(PRODUCT, 'CN=device-1', '5.1')],
])('%s is no car', (_what, identity) => expect(identity).toEqual({ fault: expect.any(String) }));
